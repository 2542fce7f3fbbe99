package dev.lakehop.writer.inventory;

import java.io.Serializable;

/** A file that a commit adds to a group. */
public record GroupWrite(GroupId group, DataFile file, Tally tally) implements Serializable {
  /** The write, and where its file waits to be published. */
  public record Staged(GroupWrite write, String path) implements Serializable {}
}
