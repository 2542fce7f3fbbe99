package dev.lakehop.lake.timeline;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodiePartitionMetadata;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.HoodieTableVersion;
import org.apache.hudi.common.table.cdc.HoodieCDCUtils;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;

/**
 * Finds the files that make up a version of the table. Hudi's own view shows whatever the cleaner
 * has left. This one also knows, from the commits, what ought to be there, and so never passes a
 * part of a version off as the whole.
 */
public final class FileGroups {
  private static final long USUAL_ROW_BYTES = 50;
  private static final Comparator<DataFile> LOG_ORDER =
      Comparator.comparing(
          file -> new HoodieLogFile(file.name()), HoodieLogFile.getLogFileComparator());

  private final Timeline timeline;
  private final boolean logsNameTheirCommit;
  private final Map<FileGroup, List<Commit>> commitsOf = new HashMap<>();
  private final Map<FileGroup, Map<String, Commit.Written>> named = new HashMap<>();
  private final Map<FileGroup, Set<String>> replacedBy = new HashMap<>();
  private final Map<String, Map<FileGroup, List<DataFile>>> listings = new HashMap<>();
  private final Map<String, String> writerOf = new HashMap<>();
  private final long rowBytes;

  /** Valid until the timeline is refreshed. */
  public FileGroups(Timeline timeline) {
    this.timeline = timeline;
    logsNameTheirCommit =
        timeline
            .client()
            .getTableConfig()
            .getTableVersion()
            .greaterThanOrEquals(HoodieTableVersion.EIGHT);
    DataFile fullest = new DataFile("", USUAL_ROW_BYTES, 1);
    for (Commit commit : timeline.commits()) {
      commit
          .groups()
          .forEach(g -> commitsOf.computeIfAbsent(g, k -> new ArrayList<>()).add(commit));
      commit
          .replaced()
          .forEach(g -> replacedBy.computeIfAbsent(g, k -> new HashSet<>()).add(commit.instant()));
      for (Commit.Written written : commit.written()) {
        DataFile file = written.file();
        named.computeIfAbsent(file.group(), g -> new HashMap<>()).put(file.path(), written);
        writerOf.putIfAbsent(file.path(), commit.instant());
        fullest = file.rows() > fullest.rows() ? file : fullest;
      }
    }
    rowBytes = Math.max(1, fullest.bytes() / fullest.rows());
  }

  /** Every slice of the version in the chosen partitions, ordered by name. */
  public List<Slice> slices(Version version, Predicate<String> partitions) {
    Set<FileGroup> groups = new HashSet<>(commitsOf.keySet());
    groups.removeIf(group -> !partitions.test(group.partition()));
    walk("", partitions, groups);
    return groups.stream()
        .sorted(Comparator.comparing(FileGroup::name))
        .map(group -> slice(group, version))
        .filter(slice -> !slice.files().isEmpty())
        .toList();
  }

  /**
   * The group's files in the version: none if it did not exist then.
   *
   * @throws HistoryGone if one of them is missing
   */
  public Slice slice(FileGroup group, Version version) {
    if (replacedBy.getOrDefault(group, Set.of()).stream().anyMatch(version::holds)) {
      return new Slice(group, List.of(), version, "");
    }
    Map<String, DataFile> present = new HashMap<>();
    listing(group.partition())
        .getOrDefault(group, List.of())
        .forEach(f -> present.put(f.path(), f));
    Map<String, DataFile> candidates = new HashMap<>(present);
    named
        .getOrDefault(group, Map.of())
        .forEach((path, w) -> candidates.putIfAbsent(path, w.file()));
    Optional<DataFile> base =
        candidates.values().stream()
            .filter(file -> !file.isLog() && isIn(file, version))
            .max(
                Comparator.comparing(DataFile::instant)
                    .thenComparing(f -> writerOf.containsKey(f.path())));
    String from = base.map(DataFile::instant).orElse("");
    List<DataFile> files = new ArrayList<>(base.stream().toList());
    candidates.values().stream()
        .filter(file -> file.isLog() && isIn(file, version) && comesAfter(file, from))
        .sorted(LOG_ORDER)
        .forEach(files::add);
    if (files.stream().noneMatch(file -> isWrittenBy(file, version))) {
      // Only logs of commits that are open or failed, which would make the group come and go.
      files.clear();
    }
    for (DataFile file : files) {
      if (!present.containsKey(file.path())) {
        throw HistoryGone.ofFile("the file " + file.path());
      }
    }
    requireArchivedFiles(group, version, from, candidates.values());
    return new Slice(group, files, version, newest(files, version));
  }

  private boolean isIn(DataFile file, Version version) {
    if (file.isLog() && !logsNameTheirCommit) {
      // Its blocks are chosen as it is read. One that no commit names may hold a rollback.
      return isWrittenBy(file, version) || !writerOf.containsKey(file.path());
    }
    return timeline.isCommitted(file.instant()) && version.holds(file.instant());
  }

  private boolean isWrittenBy(DataFile file, Version version) {
    return version.holds(writerOf.getOrDefault(file.path(), file.instant()))
        || version.holds(file.instant());
  }

  /** A log that was still being written when a compaction began is not in its base file. */
  private boolean comesAfter(DataFile log, String base) {
    return log.instant().compareTo(base) >= 0
        || (logsNameTheirCommit
            && !timeline.isArchived(base)
            && !timeline.isArchived(log.instant())
            && timeline.commit(log.instant()).completed().compareTo(base) > 0);
  }

  /** An archived commit names no files, but the commit that rewrote them shows that it had some. */
  private void requireArchivedFiles(
      FileGroup group, Version version, String base, Collection<DataFile> files) {
    for (Commit.Written written : named.getOrDefault(group, Map.of()).values()) {
      String earlier = written.follows();
      if (!written.file().isLog()
          && earlier.compareTo(base) > 0
          && timeline.isArchived(earlier)
          && version.holds(earlier)
          && files.stream().noneMatch(file -> file.instant().equals(earlier))) {
        throw HistoryGone.ofFile(
            "the file that commit %s wrote for %s".formatted(earlier, group.name()));
      }
    }
    Commit first = commitsOf.getOrDefault(group, List.of()).stream().findFirst().orElse(null);
    if (first != null
        && !version.holds(first.instant())
        && (first.operation() == WriteOperationType.COMPACT
            || replacedBy.getOrDefault(group, Set.of()).contains(first.instant()))
        && files.stream().noneMatch(file -> file.instant().compareTo(first.instant()) < 0)) {
      throw HistoryGone.ofFile(
          "what %s held before commit %s".formatted(group.name(), first.instant()));
    }
  }

  private String newest(List<DataFile> files, Version version) {
    return files.stream()
        .map(file -> file.isLog() && !logsNameTheirCommit ? version.newest() : file.instant())
        .max(Comparator.naturalOrder())
        .orElse("");
  }

  private void walk(String folder, Predicate<String> partitions, Set<FileGroup> groups) {
    List<StoragePathInfo> entries = list(folder);
    if (entries.stream()
        .anyMatch(
            e ->
                e.getPath()
                    .getName()
                    .startsWith(HoodiePartitionMetadata.HOODIE_PARTITION_METAFILE_PREFIX))) {
      if (partitions.test(folder)) {
        groups.addAll(listings.computeIfAbsent(folder, f -> byGroup(f, entries)).keySet());
      }
      return;
    }
    for (StoragePathInfo entry : entries) {
      String name = entry.getPath().getName();
      if (entry.isDirectory() && !name.equals(HoodieTableMetaClient.METAFOLDER_NAME)) {
        walk(below(folder, name), partitions, groups);
      }
    }
  }

  private Map<FileGroup, List<DataFile>> listing(String partition) {
    return listings.computeIfAbsent(partition, folder -> byGroup(folder, list(folder)));
  }

  private Map<FileGroup, List<DataFile>> byGroup(String folder, List<StoragePathInfo> entries) {
    return entries.stream()
        .filter(entry -> entry.isFile() && FSUtils.isDataFile(entry.getPath()))
        .filter(entry -> !entry.getPath().getName().endsWith(HoodieCDCUtils.CDC_LOGFILE_SUFFIX))
        .map(entry -> counted(below(folder, entry.getPath().getName()), entry.getLength()))
        .collect(Collectors.groupingBy(DataFile::group));
  }

  private DataFile counted(String path, long bytes) {
    DataFile estimated = new DataFile(path, bytes, bytes / rowBytes);
    Commit.Written written = named.getOrDefault(estimated.group(), Map.of()).get(path);
    return written == null ? estimated : new DataFile(path, bytes, written.file().rows());
  }

  private List<StoragePathInfo> list(String folder) {
    HoodieTableMetaClient client = timeline.client();
    try {
      return client
          .getStorage()
          .listDirectEntries(
              folder.isEmpty()
                  ? client.getBasePath()
                  : new StoragePath(client.getBasePath() + "/" + folder));
    } catch (FileNotFoundException e) {
      return List.of();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String below(String folder, String name) {
    return folder.isEmpty() ? name : folder + "/" + name;
  }
}
