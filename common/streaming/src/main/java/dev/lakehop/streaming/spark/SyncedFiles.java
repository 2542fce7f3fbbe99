package dev.lakehop.streaming.spark;

import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Local files that are on disk once closed or renamed. Without its native library, Hadoop's own
 * class starts a process for each file's permissions; here the umask sets them.
 */
final class SyncedFiles extends RawLocalFileSystem {
  @Override
  public String getScheme() {
    return "file";
  }

  @Override
  public void setPermission(Path path, FsPermission permission) {
    // See above.
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    try {
      BasicFileAttributes file =
          Files.readAttributes(pathToFile(path).toPath(), BasicFileAttributes.class);
      return new FileStatus(
          file.size(),
          file.isDirectory(),
          1,
          getDefaultBlockSize(path),
          file.lastModifiedTime().toMillis(),
          makeQualified(path));
    } catch (AccessDeniedException e) {
      throw e;
    } catch (FileSystemException e) {
      throw (IOException)
          new FileNotFoundException("File " + path + " does not exist").initCause(e);
    }
  }

  @Override
  protected OutputStream createOutputStreamWithMode(
      Path path, boolean append, FsPermission permission) throws IOException {
    FileOutputStream file = new FileOutputStream(pathToFile(path), append);
    return new FilterOutputStream(file) {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        file.write(bytes, offset, length);
      }

      @Override
      public void close() throws IOException {
        try (file) {
          if (file.getFD().valid()) {
            file.getFD().sync();
          }
        }
      }
    };
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    boolean renamed = super.rename(from, to);
    if (renamed) {
      try (FileChannel folder = FileChannel.open(pathToFile(to).getParentFile().toPath())) {
        folder.force(true);
      }
    }
    return renamed;
  }
}
