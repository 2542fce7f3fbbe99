package dev.lakehop.lake.timeline;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableVersion;

/**
 * The files that one file group has, and those that its commits say it had. They are ordered once,
 * so that finding a slice costs no more for a long history.
 */
final class GroupHistory {
  private static final Comparator<DataFile> LOG_ORDER =
      Comparator.comparing(
          file -> new HoodieLogFile(file.name()), HoodieLogFile.getLogFileComparator());

  private final Timeline timeline;
  private final FileGroup group;
  private final List<Commit> commits;
  private final boolean logsNameTheirCommit;
  private final Set<String> present = new HashSet<>();
  private final Map<String, String> writerOf = new HashMap<>();
  private final List<String> replacedBy = new ArrayList<>();
  private final TreeSet<String> dataCommits = new TreeSet<>();
  private final NavigableMap<String, DataFile> bases = new TreeMap<>();
  private final NavigableMap<String, List<DataFile>> logs = new TreeMap<>();

  /** By base file, the logs that were still being written when its compaction began. */
  private final Map<String, List<DataFile>> lateLogs = new HashMap<>();

  /** Archived commits whose files are gone. The commit that rewrote one shows that it existed. */
  private final List<String> lost = new ArrayList<>();

  /** What one commit did to the group. */
  record Entry(Commit commit, List<Commit.Written> written, boolean replaced) {}

  /** The entries are in order of completion. */
  GroupHistory(Timeline timeline, FileGroup group, List<Entry> entries, List<DataFile> listed) {
    this.timeline = timeline;
    this.group = group;
    commits = entries.stream().map(Entry::commit).toList();
    logsNameTheirCommit =
        timeline
            .client()
            .getTableConfig()
            .getTableVersion()
            .greaterThanOrEquals(HoodieTableVersion.EIGHT);
    Map<String, DataFile> files = new HashMap<>();
    listed.forEach(file -> files.put(file.path(), file));
    present.addAll(files.keySet());
    for (Entry entry : entries) {
      String instant = entry.commit().instant();
      if (entry.replaced()) {
        replacedBy.add(instant);
      }
      if (entry.commit().changesData()) {
        dataCommits.add(instant);
      }
      for (Commit.Written written : entry.written()) {
        DataFile file = written.file();
        writerOf.putIfAbsent(file.path(), instant);
        files.merge(
            file.path(),
            file,
            (there, named) -> new DataFile(there.path(), there.bytes(), named.rows()));
        if (!file.isLog()
            && !written.follows().isEmpty()
            && timeline.isArchived(written.follows())) {
          lost.add(written.follows());
        }
      }
    }
    files.values().forEach(this::add);
    lost.removeIf(instant -> bases.containsKey(instant) || logs.containsKey(instant));
    logs.forEach(this::noteIfLate);
  }

  private void add(DataFile file) {
    if (file.isLog()) {
      logs.computeIfAbsent(file.instant(), instant -> new ArrayList<>()).add(file);
    } else {
      // A task that was tried twice leaves two, and so does Flink when it flushes early.
      bases.merge(
          file.instant(),
          file,
          BinaryOperator.maxBy(
              Comparator.comparing((DataFile base) -> writerOf.containsKey(base.path()))
                  .thenComparing(base -> present.contains(base.path()))));
    }
  }

  private void noteIfLate(String instant, List<DataFile> files) {
    if (logsNameTheirCommit && timeline.isCommitted(instant) && !timeline.isArchived(instant)) {
      String completed = timeline.commit(instant).completed();
      bases.tailMap(instant, false).keySet().stream()
          .takeWhile(base -> base.compareTo(completed) < 0)
          .forEach(base -> lateLogs.computeIfAbsent(base, key -> new ArrayList<>()).addAll(files));
    }
  }

  /**
   * The group's files in the version: none if it did not exist then.
   *
   * @throws HistoryGone if one of them is missing
   */
  Slice slice(Version version) {
    if (replacedBy.stream().anyMatch(version::holds)) {
      return new Slice(group, List.of(), version, "");
    }
    Optional<DataFile> base =
        bases.headMap(version.newest(), true).descendingMap().values().stream()
            .filter(file -> isIn(file, version))
            .findFirst();
    String from = base.map(DataFile::instant).orElse("");
    List<DataFile> files = new ArrayList<>(base.stream().toList());
    Stream.concat(
            logs.subMap(from, true, version.newest(), true).values().stream(),
            Stream.of(lateLogs.getOrDefault(from, List.of())))
        .flatMap(List::stream)
        .filter(file -> isIn(file, version))
        .sorted(LOG_ORDER)
        .forEach(files::add);
    if (files.stream().noneMatch(file -> isWrittenBy(file, version))) {
      // Only logs of commits that are open or failed, which would make the group come and go.
      files.clear();
    }
    for (DataFile file : files) {
      if (!present.contains(file.path())) {
        throw HistoryGone.ofFile("the file " + file.path());
      }
    }
    requireArchivedFiles(version, from);
    return new Slice(group, files, version, newest(files, version));
  }

  private boolean isIn(DataFile file, Version version) {
    if (file.isLog() && !logsNameTheirCommit) {
      // Its blocks are chosen as it is read. One that no commit names may hold a rollback.
      return isWrittenBy(file, version) || !writerOf.containsKey(file.path());
    }
    String instant = file.instant();
    return timeline.isCommitted(instant) && version.holds(instant);
  }

  private boolean isWrittenBy(DataFile file, Version version) {
    return version.holds(writerOf.getOrDefault(file.path(), file.instant()))
        || version.holds(file.instant());
  }

  private void requireArchivedFiles(Version version, String base) {
    for (String earlier : lost) {
      if (earlier.compareTo(base) > 0 && version.holds(earlier)) {
        throw HistoryGone.ofFile(
            "the file that commit %s wrote for %s".formatted(earlier, group.name()));
      }
    }
    Commit first = commits.isEmpty() ? null : commits.get(0);
    if (first != null
        && !version.holds(first.instant())
        && (first.operation() == WriteOperationType.COMPACT || replacedBy.contains(first.instant()))
        && !hasFilesBefore(first.instant())) {
      throw HistoryGone.ofFile(
          "what %s held before commit %s".formatted(group.name(), first.instant()));
    }
  }

  private boolean hasFilesBefore(String instant) {
    return bases.lowerKey(instant) != null || logs.lowerKey(instant) != null;
  }

  private String newest(List<DataFile> files, Version version) {
    return files.stream()
        .map(file -> file.isLog() && !logsNameTheirCommit ? version.newest() : file.instant())
        .max(Comparator.naturalOrder())
        .orElse("");
  }

  /** The last known commit up to the instant that changed the group's rows, or empty. */
  String lastChange(String instant) {
    return Objects.requireNonNullElse(dataCommits.floor(instant), "");
  }

  /** False if no row of the group can have a commit time from {@code from} to {@code to}. */
  boolean mayHold(String from, String to) {
    // Clustering brings rows of other groups, which keep their commit times.
    return commits.stream()
            .filter(commit -> commit.instant().compareTo(from) >= 0)
            .anyMatch(commit -> commit.instant().compareTo(to) <= 0 || !commit.replaced().isEmpty())
        || (timeline.mayHaveArchivedFrom(from) && !beginsWithAKnownCommit());
  }

  private boolean beginsWithAKnownCommit() {
    if (commits.isEmpty()) {
      return false;
    }
    Commit first = commits.get(0);
    return first.changesData()
        && lost.isEmpty()
        && !hasFilesBefore(first.instant())
        && (bases.isEmpty() || bases.containsKey(first.instant()));
  }
}
