package dev.lakehop.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/** One test's processes. Each logs to a file of the test's folder, and all end with the test. */
final class Machine implements AutoCloseable {
  static final Path ROOT = Path.of(System.getProperty("lakehop.root"));
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  /** Several JVMs share a few cores here, and live too briefly for the optimising compiler. */
  static final String MODEST_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  private final Path folder;
  private final Deque<Child> children = new java.util.concurrent.ConcurrentLinkedDeque<>();

  /** A process that runs in the background. */
  record Child(String name, Process process, Path logFile) {
    String log() {
      return read(logFile);
    }

    /** Ends it as kill -9 does. */
    void kill() {
      List<ProcessHandle> below = process.descendants().toList();
      process.destroyForcibly().onExit().join();
      below.forEach(ProcessHandle::destroyForcibly);
    }

    /** Asks it to end, and gives its exit status. */
    int stop() {
      process.destroy();
      return status();
    }

    int status() {
      return process.onExit().orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join().exitValue();
    }
  }

  Machine(Path folder) {
    this.folder = folder;
  }

  Path folder() {
    return folder;
  }

  Child start(String name, Map<String, String> environment, List<String> command) {
    Path log = folder.resolve(name + ".log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    builder.environment().putAll(environment);
    try {
      Child child = new Child(name, builder.start(), log);
      children.push(child);
      return child;
    } catch (IOException e) {
      throw new UncheckedIOException("deploy/tests/install provides the outside programs", e);
    }
  }

  /** Runs a command to its end, whatever its status. */
  Child attempt(Object... command) {
    Child child = start("run-" + UUID.randomUUID(), Map.of(), words(command));
    child.status();
    children.remove(child);
    return child;
  }

  /** Runs a command that must succeed, and gives all that it printed. */
  String run(Object... command) {
    Child child = attempt(command);
    assertThat(child.status()).as("%s%n%s", words(command), child.log()).isZero();
    return child.log();
  }

  /** Ends a process on purpose, so that {@link #until} does not take it for a failure. */
  void kill(Child child) {
    children.remove(child);
    child.kill();
  }

  /** Waits for something, and fails at once if a process fails meanwhile. */
  void until(String what, Callable<Boolean> condition) {
    Awaitility.await(what + ", with logs in " + folder)
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(250))
        .ignoreExceptionsInstanceOf(UncheckedIOException.class)
        .failFast(this::requireNoFailure)
        .until(condition);
  }

  private void requireNoFailure() {
    for (Child child : children) {
      if (!child.process().isAlive()) {
        assertThat(child.status()).as("%s: %s", child.name(), child.log()).isZero();
      }
    }
  }

  /** A command line: lists are spread, and all else is written as text. */
  static List<String> words(Object... parts) {
    return Stream.of(parts)
        .flatMap(part -> part instanceof List<?> list ? list.stream() : Stream.of(part))
        .map(String::valueOf)
        .toList();
  }

  static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path write(String name, String text) {
    try {
      Path file = folder.resolve(name);
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    children.forEach(Child::kill);
  }
}
