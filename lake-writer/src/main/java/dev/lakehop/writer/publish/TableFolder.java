package dev.lakehop.writer.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.pipeline.Location;
import dev.lakehop.pipeline.Write;
import dev.lakehop.writer.files.Io;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A table's files as the driver sees them. Paths are relative to the table's own. */
public final class TableFolder {
  private static final Set<String> CLUTTER = Set.of(".DS_Store", ".gitkeep", ".gitignore", ".keep");

  private final Location location;
  private final String own;
  private final Configuration hadoop;
  private final FileSystem fs;

  public TableFolder(Write.Table table, Configuration hadoop) {
    this.hadoop = hadoop;
    location = table.path();
    own = table instanceof Write.Hudi ? ".hoodie/lakehop" : "_lakehop";
    fs = Io.get(() -> new Path(location.qualified()).getFileSystem(hadoop));
  }

  public Location location() {
    return location;
  }

  public Configuration hadoop() {
    return hadoop;
  }

  /** A path in the folder where the writer keeps its own records. */
  public String own(String name) {
    return own + "/" + name;
  }

  public Path path(String relative) {
    return new Path(location.qualified() + "/" + relative);
  }

  public boolean exists(String relative) {
    return Io.get(() -> fs.exists(path(relative)));
  }

  /** The names in a folder, sorted; none if there is no such folder. */
  public List<String> list(String folder) {
    try {
      return Stream.of(fs.listStatus(path(folder)))
          .map(file -> file.getPath().getName())
          .sorted()
          .toList();
    } catch (FileNotFoundException e) {
      return List.of();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The files below the table's folder, without the files and folders that are not wanted. */
  public Stream<String> walk(Predicate<String> wanted) {
    return walk("", wanted);
  }

  private Stream<String> walk(String folder, Predicate<String> wanted) {
    return Stream.of(Io.get(() -> fs.listStatus(path(folder))))
        .filter(file -> wanted.test(folder + file.getPath().getName()))
        .flatMap(file -> {
          String relative = folder + file.getPath().getName();
          return file.isDirectory() ? walk(relative + "/", wanted) : Stream.of(relative);
        });
  }

  /** Whether something is there that no Lakehop writer put there. */
  boolean isForeign() {
    return exists("")
        && !exists(own)
        && walk(file -> !CLUTTER.contains(file)).findAny().isPresent()
        && !exists(own);
  }

  /** Whether it holds more than what describes a table. */
  public boolean holdsData() {
    Set<String> records = Set.of(own, ".hoodie", "_common_metadata");
    return walk(file -> !CLUTTER.contains(file) && !records.contains(file)).findAny().isPresent();
  }

  /** The failure of a running stage that finds the table without its last commit. */
  public LakehopException notAsLeft() {
    return new LakehopException(
        ("the table %s was restored or removed while this stage ran, or another copy has written"
                + " it. Start the stage again, and it goes on from what the table holds")
            .formatted(location));
  }

  public long size(String relative) {
    return Io.get(() -> fs.getFileStatus(path(relative)).getLen());
  }

  public String read(String relative) {
    return Io.get(() -> {
      try (InputStream in = fs.open(path(relative))) {
        return new String(in.readAllBytes(), UTF_8);
      }
    });
  }

  void write(String relative, byte[] content) {
    Io.run(() -> {
      try (OutputStream out = fs.create(path(relative))) {
        out.write(content);
      }
    });
  }

  void delete(String relative) {
    Io.run(() -> fs.delete(path(relative), true));
  }

  void mkdirs(String relative) {
    Io.run(() -> fs.mkdirs(path(relative)));
  }

  /**
   * Moves a file over any that is there, unless that has been done. The target's folder must exist.
   */
  void move(String from, String to) {
    try {
      if (fs.rename(path(from), path(to))) {
        return;
      }
    } catch (IOException e) {
      if (!exists(to)) {
        throw new UncheckedIOException(e);
      }
    }
    if (!exists(to)) {
      throw new LakehopException("cannot move %s to %s".formatted(path(from), path(to)));
    }
    overwrite(from, to);
  }

  /** Only a local disk renames over a file. Deleting that first could lose it for good. */
  private void overwrite(String from, String to) {
    try (InputStream in = fs.open(path(from))) {
      OutputStream out = fs.create(path(to));
      in.transferTo(out);
      // Not closed after a failure, since an object store would then keep the part.
      out.close();
    } catch (IOException e) {
      if (exists(from)) {
        throw new UncheckedIOException(e);
      }
    }
    delete(from);
  }
}
