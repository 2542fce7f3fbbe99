package dev.lakehop.lake.timeline;

import java.io.Serializable;
import org.apache.hudi.common.fs.FSUtils;

/**
 * A base or log file.
 *
 * @param path below the table's
 * @param rows how many rows and deletes it holds, or an estimate
 */
public record DataFile(String path, long bytes, long rows) implements Serializable {
  public static final int BYTES_THAT_WEIGH_A_ROW = 256;

  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  public boolean isLog() {
    return FSUtils.isLogFile(name());
  }

  /** The instant in its name: its commit's, or for a log of Hudi 0.x that of its base file. */
  public String instant() {
    return FSUtils.getCommitTime(name());
  }

  public FileGroup group() {
    return new FileGroup(
        path.substring(0, Math.max(0, path.lastIndexOf('/'))),
        FSUtils.getFileIdFromFileName(name()));
  }

  /** The work of reading it, in rows. Wide rows count for several. */
  public long weight() {
    return Math.max(rows, bytes / BYTES_THAT_WEIGH_A_ROW);
  }
}
