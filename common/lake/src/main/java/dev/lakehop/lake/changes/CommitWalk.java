package dev.lakehop.lake.changes;

import dev.lakehop.lake.timeline.Commit;
import dev.lakehop.lake.timeline.DataFile;
import dev.lakehop.lake.timeline.FileGroup;
import dev.lakehop.lake.timeline.FileGroups;
import dev.lakehop.lake.timeline.Slice;
import dev.lakehop.lake.timeline.Version;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.hudi.common.model.WriteOperationType;

/** Goes through commits, and gathers the work for each run of them that can be read as one. */
final class CommitWalk {
  private final boolean own;
  private final Supplier<FileGroups> groups;
  private final ChangeFiles changeFiles;
  private final Predicate<String> partitions;
  private final Detail detail;
  private final List<Work> work = new ArrayList<>();

  /** The run so far: the groups with change files to read, or else those to compare. */
  private final Map<FileGroup, List<Work.Entry>> logged = new LinkedHashMap<>();

  private final Set<FileGroup> touched = new LinkedHashSet<>();
  private boolean runRewritesRows;
  private boolean followsMoves;
  private Version start;
  private Version now;
  private int place;
  private long rows;

  CommitWalk(
      boolean own,
      Supplier<FileGroups> groups,
      ChangeFiles changeFiles,
      Predicate<String> partitions,
      Version from,
      Detail detail) {
    this.own = own;
    this.groups = groups;
    this.changeFiles = changeFiles;
    this.partitions = partitions;
    this.detail = detail;
    start = from;
    now = from;
  }

  List<Share> through(List<Commit> commits) {
    for (int i = 0; i < commits.size(); i++) {
      add(commits.get(i), i);
    }
    endRun();
    if (work.stream().allMatch(Work.Whole.class::isInstance)) {
      // Nothing was there before, so there is nothing to pair.
      return work.stream()
          .map(w -> Share.of((Work.Whole) w))
          .sorted(Comparator.comparing(Share::name))
          .toList();
    }
    return List.of(new Share("all", work, rows, true));
  }

  private void add(Commit commit, int index) {
    boolean logs = ChangeFiles.areItsData(commit);
    boolean regroups = !commit.changesData() && !commit.replaced().isEmpty();
    boolean otherKind = commit.changesData() && !(logs ? touched.isEmpty() : logged.isEmpty());
    if (regroups || otherKind || (touched.isEmpty() && logged.isEmpty())) {
      endRun();
    }
    Version before = now;
    now = now.with(List.of(commit.instant()));
    place = index;
    followsMoves |= mustFollowMoves(commit);
    Predicate<String> chosen = followsMoves ? any -> true : partitions;
    if (logs) {
      runRewritesRows |= commit.updated() + commit.deleted() > 0;
      for (DataFile file : changeFiles.of(commit, chosen)) {
        logged
            .computeIfAbsent(file.group(), group -> new ArrayList<>())
            .add(new Work.Entry(file, index));
      }
    } else if (commit.changesData()) {
      commit.groups().filter(group -> chosen.test(group.partition())).forEach(touched::add);
      for (FileGroup replaced : commit.replaced()) {
        if (touched.contains(replaced)) {
          rows += groups.get().slice(replaced, before).weight();
        }
      }
    } else if (commit.operation() == WriteOperationType.COMPACT && !own) {
      // Compaction forgets deletes. An older row that was logged meanwhile then comes to light.
      commit
          .groups()
          .filter(
              group -> chosen.test(group.partition()) && groups.get().slice(group, now).hasLogs())
          .forEach(touched::add);
    }
    rows += commit.changes();
    if (!touched.isEmpty() && (detail == Detail.EVERY || detail == Detail.LAST)) {
      endRun();
    }
  }

  /**
   * A row of ours that moves to a partition that is not read, or comes back in one later, would
   * pass for deleted.
   */
  private boolean mustFollowMoves(Commit commit) {
    return own
        && detail == Detail.LAST
        && (commit.written().stream()
                .anyMatch(w -> w.deleted() > 0 && partitions.test(w.file().group().partition()))
            || commit.replaced().stream().anyMatch(group -> partitions.test(group.partition())));
  }

  private void endRun() {
    for (FileGroup group : touched) {
      Slice before = groups.get().slice(group, start);
      Slice after = groups.get().slice(group, now);
      if (!before.files().isEmpty()) {
        work.add(new Work.Difference(before, after, place));
      } else if (!after.files().isEmpty()) {
        work.add(new Work.Whole(after, place));
      }
    }
    logged.forEach(
        (group, entries) -> {
          Slice earlier =
              runRewritesRows
                  ? groups.get().slice(group, start)
                  : new Slice(group, List.of(), start, "");
          work.add(new Work.Logged(earlier, entries, detail != Detail.LAST));
        });
    touched.clear();
    logged.clear();
    runRewritesRows = false;
    start = now;
  }
}
