package dev.lakehop.writer;

import dev.lakehop.streaming.spark.LocalFiles;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/** The local files, with something happening just before a chosen operation on them. */
final class Watched extends FilterFileSystem {
  /** The entry of a stage that uses it. */
  static final String SETTINGS =
      "spark: {spark.hadoop.fs.file.impl: %s, spark.hadoop.fs.file.impl.disable.cache: true}"
          .formatted(Watched.class.getName());

  private record Trap(String operation, Runnable event) {}

  private static final AtomicReference<@Nullable Trap> TRAP = new AtomicReference<>();

  Watched() {
    super(new LocalFiles());
  }

  /** Runs the event once, before the first operation that matches, as in {@code delete .*}. */
  static void before(String operation, Runnable event) {
    TRAP.set(new Trap(operation, event));
  }

  static boolean hasHappened() {
    return TRAP.getAndSet(null) == null;
  }

  private static void notice(String verb, Path path) {
    Trap trap = TRAP.get();
    if (trap != null
        && (verb + " " + path).matches(trap.operation())
        && TRAP.compareAndSet(trap, null)) {
      trap.event().run();
    }
  }

  @Override
  public String getScheme() {
    return "file";
  }

  @Override
  public FSDataOutputStream create(
      Path file,
      FsPermission permission,
      boolean overwrite,
      int buffer,
      short replication,
      long block,
      Progressable progress)
      throws IOException {
    notice("create", file);
    return super.create(file, permission, overwrite, buffer, replication, block, progress);
  }

  /** As on an object store, it does not replace a file. */
  @Override
  public boolean rename(Path from, Path to) throws IOException {
    notice("rename", from);
    return !exists(to) && super.rename(from, to);
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    notice("delete", path);
    return super.delete(path, recursive);
  }

  @Override
  public FileStatus[] listStatus(Path folder) throws IOException {
    notice("list", folder);
    return super.listStatus(folder);
  }
}
