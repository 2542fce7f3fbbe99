package dev.lakehop.writer.inventory;

import java.io.Serializable;

/**
 * What a commit does to the rows of a file group, or of several.
 *
 * @param added includes the rows that came from another partition
 * @param moved the rows that left for another partition
 */
public record Tally(long added, long updated, long deleted, long moved) implements Serializable {
  public static final Tally NONE = new Tally(0, 0, 0, 0);

  public Tally plus(Tally more) {
    return new Tally(
        added + more.added, updated + more.updated, deleted + more.deleted, moved + more.moved);
  }

  public long growth() {
    return added - deleted - moved;
  }
}
