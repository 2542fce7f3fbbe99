package dev.lakehop.writer.index;

import dev.lakehop.writer.change.Arrivals;
import dev.lakehop.writer.change.Ints;
import dev.lakehop.writer.change.Shard;
import dev.lakehop.writer.inventory.FileGroup;
import dev.lakehop.writer.inventory.GroupId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Chooses the file group for a shard's new rows in a partition. They top up the smallest group that
 * has room, so small files never pile up, unless there are enough for a file of their own.
 */
public final class Placement {
  private static final long FULL_ROWS = 2_000_000;
  private static final long ALWAYS_ENOUGH = 500_000;
  private static final long NEVER_ENOUGH = 20_000;

  private final String prefix;
  private final Shard owner;
  private final boolean keyed;
  private final long fullBytes;
  private final Map<String, List<FileGroup>> byFolder;
  private final Map<GroupId, Integer> places = new HashMap<>();
  private final List<GroupChange> changes = new ArrayList<>();

  public Placement(ShardState state, String instant, boolean keyed, long fullBytes) {
    this.keyed = keyed;
    this.fullBytes = fullBytes;
    prefix = instant + "-" + state.shard().number() + "-";
    owner = keyed ? state.shard() : Shard.ALL;
    byFolder =
        state.groups().stream()
            .filter(group -> group.id().shard().equals(owner))
            .collect(Collectors.groupingBy(group -> group.id().folder()));
  }

  /** The groups that are changed, each at its place. */
  public List<GroupChange> changes() {
    return changes;
  }

  /** The place of an existing group. */
  int of(GroupId group) {
    return places.computeIfAbsent(group, first -> add(new GroupChange(first, false)));
  }

  /** The place of the group that takes these new rows. */
  int forNew(String folder, int rows) {
    List<FileGroup> groups = byFolder.getOrDefault(folder, List.of());
    // Each group of a keyed table costs most commits a file. One that is appended to costs none.
    long held = groups.stream().mapToLong(FileGroup::rows).sum();
    long enough =
        keyed ? ALWAYS_ENOUGH : Math.min(ALWAYS_ENOUGH, Math.max(NEVER_ENOUGH, held / 32));
    int place =
        groups.stream()
            .filter(group -> rows < enough && group.rows() < FULL_ROWS && group.bytes() < fullBytes)
            .filter(group -> keyed || !beganWith(enough, group))
            .min(Comparator.comparingLong(FileGroup::rows))
            .map(group -> of(group.id()))
            .orElseGet(() ->
                add(new GroupChange(new GroupId(prefix + changes.size(), folder, owner), true)));
    changes.get(place).add(rows);
    return place;
  }

  /**
   * Whether the group is a first file of so many rows. An append leaves those alone: one log of any
   * size makes Hudi read all of a group row by row, and copy-on-write would copy it.
   */
  private static boolean beganWith(long rows, FileGroup group) {
    return group.logs().isEmpty()
        && group.id().fileId().startsWith(group.base().instant())
        && group.rows() >= rows;
  }

  /** A new group of a table with neither key nor partitions, whose rows are counted later. */
  public static GroupChange fresh(String instant, int task) {
    return new GroupChange(new GroupId(instant + "-" + task + "-0", "", Shard.ALL), true);
  }

  private int add(GroupChange change) {
    changes.add(change);
    return changes.size() - 1;
  }

  /** Places every row of a table with no key, from the present heading on. */
  public Ints appendAll(Arrivals arrivals) {
    Ints targets = new Ints();
    Ints rows = new Ints();
    do {
      int folder = arrivals.folder();
      if (folder == rows.size()) {
        rows.add(0);
      }
      rows.set(folder, rows.get(folder) + 1);
      targets.add(folder);
    } while (arrivals.nextHeading());
    int[] place =
        IntStream.range(0, rows.size())
            .map(folder -> forNew(arrivals.folders().get(folder), rows.get(folder)))
            .toArray();
    for (int put = 0; put < targets.size(); put++) {
      targets.set(put, place[targets.get(put)]);
    }
    return targets;
  }
}
