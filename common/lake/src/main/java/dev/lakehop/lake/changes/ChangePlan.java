package dev.lakehop.lake.changes;

import dev.lakehop.lake.read.HudiTable;
import dev.lakehop.lake.table.OwnCommit;
import dev.lakehop.lake.timeline.Commit;
import dev.lakehop.lake.timeline.FileGroup;
import dev.lakehop.lake.timeline.FileGroups;
import dev.lakehop.lake.timeline.HistoryGone;
import dev.lakehop.lake.timeline.Slice;
import dev.lakehop.lake.timeline.Version;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Works out what to read for the changes of some commits: the one implementation behind the
 * exporter, {@code lakehop changes} and {@link HudiChanges}. Valid until the table is refreshed.
 */
public final class ChangePlan {
  private final HudiTable table;
  private final Predicate<String> partitions;
  private final List<String> key;
  private @Nullable FileGroups groups;

  /**
   * A row that leaves the chosen partitions counts as removed.
   *
   * @param key the columns that tell rows apart, or none for the table's own
   */
  public ChangePlan(HudiTable table, Predicate<String> partitions, List<String> key) {
    this.key = key;
    this.table = table;
    this.partitions = partitions;
  }

  HudiTable table() {
    return table;
  }

  Predicate<String> partitions() {
    return partitions;
  }

  FileGroups groups() {
    if (groups == null) {
      groups = new FileGroups(table.timeline());
    }
    return groups;
  }

  /** Every row of a version, as new. */
  public List<Share> snapshot(Version version) {
    return groups().slices(version, partitions).stream()
        .map(slice -> Share.of(new Work.Whole(slice, 0)))
        .toList();
  }

  /** Whether the known commits are all that the table has ever had. */
  public boolean knowsAllCommits() {
    List<Commit> commits = table.timeline().commits();
    Optional<OwnCommit> first = commits.stream().findFirst().flatMap(Commit::own);
    if (first.isPresent()) {
      return first.get().rows() == first.get().inserted() - first.get().deleted();
    }
    try {
      return snapshot(table.timeline().start()).isEmpty();
    } catch (HistoryGone e) {
      return false;
    }
  }

  /** Whether the files that {@link #changes} needs are all there. */
  public boolean canTell(Version from, List<Commit> commits, Detail detail) {
    try {
      var _ = changes(from, commits, detail);
      return true;
    } catch (HistoryGone e) {
      return false;
    }
  }

  /**
   * What the commits, which follow the version in this order, did.
   *
   * @throws HistoryGone if a file that this needs is gone
   */
  public List<Share> changes(Version from, List<Commit> commits, Detail detail) {

    if (detail == Detail.OUTCOME
        && table.isOwn()
        && commits.stream().allMatch(c -> c.own().isPresent() || !c.changesData())) {
      return new ChangeFiles(table).outcomes(commits);
    }
    return new CommitWalk(this, from, detail).through(commits);
  }

  /** Whether a commit can take a key away only by what its writer counts as a delete. */
  boolean keysStayWithTheirRows() {
    return key.isEmpty() || table.layout().orElseThrow().key().containsAll(key);
  }

  /** The slices of a version that may hold a key of one of these groups. */
  List<Slice> neighbours(List<FileGroup> of, Version version) {
    boolean keyTellsPartition =
        key.isEmpty() || key.containsAll(table.layout().orElseThrow().key());
    List<FileGroup> near =
        keyTellsPartition
            ? of.stream()
                .map(FileGroup::partition)
                .distinct()
                .flatMap(p -> groups().in(p).stream())
                .toList()
            : groups().in(partitions);
    return near.stream()
        .map(group -> sliceOrLatest(group, version))
        .filter(slice -> !slice.files().isEmpty())
        .toList();
  }

  /** The cleaning of a group that the commits did not even touch must not stop their reading. */
  private Slice sliceOrLatest(FileGroup group, Version version) {
    try {
      return groups().slice(group, version);
    } catch (HistoryGone e) {
      return groups().slice(group, table.timeline().latest());
    }
  }
}
