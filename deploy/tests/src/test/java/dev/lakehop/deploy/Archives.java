package dev.lakehop.deploy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** The archives that the build has made, unpacked once, into a folder with a space in its name. */
final class Archives {
  private static final Path HOME = Machine.ROOT.resolve("deploy/tests/target/unpacked programs");
  private static final Set<String> UNPACKED = new HashSet<>();

  private Archives() {}

  /** The launcher of a service, or of {@code lakehop}. */
  static synchronized Path program(String name) {
    Path home = HOME.resolve(name);
    if (UNPACKED.add(name)) {
      unpack(Machine.ROOT.resolve(name.equals("lakehop") ? "cli" : name).resolve("target"), home);
    }
    return home.resolve("bin").resolve(name);
  }

  private static void unpack(Path target, Path home) {
    try (Stream<Path> built = Files.list(target)) {
      Path archive =
          built
              .filter(file -> file.getFileName().toString().contains(".tar"))
              .findFirst()
              .orElseThrow(() -> new AssertionError("no archive in " + target));
      FileUtils.deleteDirectory(home.toFile());
      new Machine(Files.createDirectories(home)).run("tar", "-xf", archive, "--strip-components=1");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
