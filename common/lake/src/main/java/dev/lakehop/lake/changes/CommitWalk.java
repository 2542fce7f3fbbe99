package dev.lakehop.lake.changes;

import dev.lakehop.lake.timeline.Commit;
import dev.lakehop.lake.timeline.DataFile;
import dev.lakehop.lake.timeline.FileGroup;
import dev.lakehop.lake.timeline.Slice;
import dev.lakehop.lake.timeline.Version;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hudi.common.model.WriteOperationType;

/** Goes through commits, and gathers the work for each run of them that can be read as one. */
final class CommitWalk {
  private final boolean own;
  private final ChangePlan plan;
  private final ChangeFiles changeFiles;
  private final Predicate<String> partitions;
  private final Detail detail;
  private final List<Work> work = new ArrayList<>();
  private final List<Twins> twins = new ArrayList<>();

  /** The run so far: the groups with change files to read, or else those to compare. */
  private final Map<FileGroup, List<Work.Entry>> logged = new LinkedHashMap<>();

  private final Set<FileGroup> touched = new LinkedHashSet<>();
  private boolean runRewritesRows;
  private boolean runRemovesRows;
  private boolean followsMoves;
  private Version start;
  private Version now;
  private int place;
  private long rows;

  CommitWalk(ChangePlan plan, Version from, Detail detail) {
    this.plan = plan;
    own = plan.table().isOwn();
    changeFiles = new ChangeFiles(plan.table());
    partitions = plan.partitions();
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
    return List.of(Share.ofHalves(work, rows, twins));
  }

  private void add(Commit commit, int index) {
    boolean logs = ChangeFiles.areItsData(commit);
    boolean regroups = !commit.changesData() && !commit.replaced().isEmpty();
    boolean otherKind = commit.changesData() && !(logs ? touched.isEmpty() : logged.isEmpty());
    if (regroups || otherKind || (touched.isEmpty() && logged.isEmpty())) {
      endRun();
    }
    Version before = now;
    now = plan.table().timeline().advance(now, List.of(commit.instant()));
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
      runRemovesRows |= commit.deleted() > 0 || !commit.replaced().isEmpty();
      commit.groups().filter(group -> chosen.test(group.partition())).forEach(touched::add);
      for (FileGroup replaced : commit.replaced()) {
        if (touched.contains(replaced)) {
          rows += plan.groups().slice(replaced, before).weight();
        }
      }
    } else if (commit.operation() == WriteOperationType.COMPACT && !own) {
      // Compaction forgets deletes. An older row that was logged meanwhile then comes to light.
      commit
          .groups()
          .filter(
              group -> chosen.test(group.partition()) && plan.groups().slice(group, now).hasLogs())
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
    List<Work.Difference> compared = new ArrayList<>();
    Set<FileGroup> fresh = new HashSet<>();
    for (FileGroup group : touched) {
      Slice before = plan.groups().slice(group, start);
      Slice after = plan.groups().slice(group, now);
      if (!before.files().isEmpty()) {
        compared.add(new Work.Difference(before, after, place));
      } else if (!after.files().isEmpty()) {
        work.add(new Work.Whole(after, place));
        fresh.add(group);
      }
    }
    work.addAll(compared);
    if (!own && !compared.isEmpty() && (runRemovesRows || !plan.keysStayWithTheirRows())) {
      List<FileGroup> changed = compared.stream().map(one -> one.before().group()).toList();
      Version end = now;
      twins.add(
          new Twins(
              compared,
              () ->
                  plan.neighbours(changed, end).stream()
                      .filter(slice -> !fresh.contains(slice.group()))
                      .toList()));
    }
    logged.forEach((group, entries) -> {
      Slice earlier =
          runRewritesRows
              ? plan.groups().slice(group, start)
              : new Slice(group, List.of(), start, "");
      String folded =
          earlier.files().isEmpty()
              ? ""
              : plan.groups().lastChange(group, earlier.files().get(0).instant());
      work.add(new Work.Logged(earlier, folded, entries, detail != Detail.LAST));
    });
    touched.clear();
    logged.clear();
    runRewritesRows = false;
    runRemovesRows = false;
    start = now;
  }
}
