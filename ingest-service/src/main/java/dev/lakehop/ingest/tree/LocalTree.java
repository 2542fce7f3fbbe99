package dev.lakehop.ingest.tree;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.spark.LocalFiles;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/**
 * A folder on this machine. A path with unusual characters is percent-encoded, as only that keeps
 * its bytes whatever the locale.
 */
public record LocalTree(String root, String state) implements FileTree {
  private static final Pattern PLAIN = Pattern.compile("[\\w./=+,-]*");

  @Override
  public Optional<List<Sighting>> list() throws IOException {
    return list(Path.of(root), folder -> {});
  }

  /** The files below one of its folders. Each folder is announced before it is read. */
  Optional<List<Sighting>> list(Path top, Consumer<Path> announce) throws IOException {
    Optional<BasicFileAttributes> found = attributes(top);
    if (found.isEmpty()) {
      return Optional.empty();
    }
    if (!found.get().isDirectory()) {
      throw new LakehopException(
          "%s is not a folder. To read one file, name its folder in \"files\" and the file in \"glob\""
              .formatted(top));
    }
    List<Sighting> files = new ArrayList<>();
    walk(top, new HashSet<>(Set.of(top.toRealPath())), announce, files);
    return Optional.of(files);
  }

  private void walk(Path folder, Set<Path> visited, Consumer<Path> announce, List<Sighting> files)
      throws IOException {
    announce.accept(folder);
    try (DirectoryStream<Path> children = Files.newDirectoryStream(folder)) {
      for (Path child : children) {
        BasicFileAttributes found = isLeftAlone(child) ? null : attributes(child).orElse(null);
        if (found != null && found.isRegularFile()) {
          files.add(sighting(pathOf(child), found));
        } else if (found != null && found.isDirectory()) {
          descend(child, visited, announce, files);
        }
      }
    }
  }

  private void descend(
      Path folder, Set<Path> visited, Consumer<Path> announce, List<Sighting> files)
      throws IOException {
    try {
      if (visited.add(folder.toRealPath())) {
        walk(folder, visited, announce, files);
      }
    } catch (NoSuchFileException removedMeanwhile) {
      // It holds nothing.
    }
  }

  boolean isLeftAlone(Path child) {
    String name = child.getFileName().toString();
    return FileTree.isLeftAlone(name)
        || name.equals("lost+found")
        || child.toString().equals(state);
  }

  private static Optional<BasicFileAttributes> attributes(Path file) throws IOException {
    try {
      return Optional.of(Files.readAttributes(file, BasicFileAttributes.class));
    } catch (AccessDeniedException e) {
      throw e;
    } catch (FileSystemException gone) {
      return Optional.empty();
    }
  }

  private static Sighting sighting(String path, BasicFileAttributes file) {
    return new Sighting(
        path,
        file.size(),
        file.lastModifiedTime().to(TimeUnit.MICROSECONDS),
        Objects.toString(file.fileKey(), ""));
  }

  String pathOf(Path file) {
    String path = file.toString().substring(root.endsWith("/") ? root.length() : root.length() + 1);
    return PLAIN.matcher(path).matches()
        ? path
        : file.toUri().toString().substring(rootUri().length());
  }

  private String rootUri() {
    return Path.of(root).toUri().toString().replaceFirst("/?$", "/");
  }

  private Path resolve(String path) {
    return path.contains("%") ? Path.of(URI.create(rootUri() + path)) : Path.of(root, path);
  }

  @Override
  public Optional<Sighting> find(String path) throws IOException {
    return attributes(resolve(path))
        .filter(BasicFileAttributes::isRegularFile)
        .map(file -> sighting(path, file));
  }

  @Override
  public OpenFile open(String path) throws IOException {
    FileChannel file = FileChannel.open(resolve(path));
    return new OpenFile() {
      @Override
      public int read(long position, byte[] bytes, int offset, int most) throws IOException {
        return file.read(ByteBuffer.wrap(bytes, offset, most), position);
      }

      @Override
      public void close() throws IOException {
        file.close();
      }
    };
  }

  @Override
  public String readable(String path) {
    return URLDecoder.decode(path.replace("+", "%2B"), UTF_8);
  }

  @Override
  public String shown(String path) {
    return root + "/" + readable(path);
  }

  @Override
  public Optional<org.apache.hadoop.fs.Path> forHadoop(String path) {
    return US_ASCII.newEncoder().canEncode(readable(path))
        ? Optional.of(new org.apache.hadoop.fs.Path(resolve(path).toUri()))
        : Optional.empty();
  }

  @Override
  public Configuration hadoop() {
    Configuration settings = new Configuration(false);
    settings.set("fs.file.impl", LocalFiles.class.getName());
    return settings;
  }
}
