package dev.lakehop.writer.inventory;

import dev.lakehop.writer.change.Shard;
import java.io.Serializable;

/**
 * One of Hudi's file groups.
 *
 * @param folder its partition's; empty if the table has none
 * @param shard the keys that it may hold
 */
public record GroupId(String fileId, String folder, Shard shard) implements Serializable {
  public String path(String fileName) {
    return path(folder, fileName);
  }

  /** A file of a partition, below the table's folder. */
  public static String path(String folder, String fileName) {
    return folder.isEmpty() ? fileName : folder + "/" + fileName;
  }
}
