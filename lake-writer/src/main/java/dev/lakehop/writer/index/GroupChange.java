package dev.lakehop.writer.index;

import dev.lakehop.writer.inventory.GroupId;
import dev.lakehop.writer.inventory.Tally;
import java.util.ArrayList;
import java.util.List;

/** What one shard of a batch does to one file group. */
public final class GroupChange {
  final List<String> deleted = new ArrayList<>();
  final List<String> moved = new ArrayList<>();
  private int added;
  int updated;

  private final GroupId group;
  private final boolean fresh;

  GroupChange(GroupId group, boolean fresh) {
    this.group = group;
    this.fresh = fresh;
  }

  public void add(int rows) {
    added += rows;
  }

  public GroupId group() {
    return group;
  }

  /** Whether the group begins with this change. */
  public boolean fresh() {
    return fresh;
  }

  public List<String> deleted() {
    return deleted;
  }

  public List<String> moved() {
    return moved;
  }

  public Tally tally() {
    return new Tally(added, updated, deleted.size(), moved.size());
  }
}
