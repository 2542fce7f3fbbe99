package dev.lakehop.lake.timeline;

import java.io.Serializable;

/** The files that hold one set of rows over time. Its id is unique only within its partition. */
public record FileGroup(String partition, String id) implements Serializable {
  /** Its path below the table's, with the id in place of a file's name. */
  public String name() {
    return partition.isEmpty() ? id : partition + "/" + id;
  }
}
