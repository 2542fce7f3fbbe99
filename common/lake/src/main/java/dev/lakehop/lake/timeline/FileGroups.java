package dev.lakehop.lake.timeline;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodiePartitionMetadata;
import org.apache.hudi.common.table.HoodieTableMetaClient;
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

  private final Timeline timeline;
  private final Map<FileGroup, List<GroupHistory.Entry>> entries = new HashMap<>();
  private final Map<FileGroup, GroupHistory> histories = new HashMap<>();
  private final Map<String, Map<FileGroup, List<DataFile>>> listings = new HashMap<>();
  private final long rowBytes;

  /** Valid until the timeline is refreshed. */
  public FileGroups(Timeline timeline) {
    this.timeline = timeline;
    DataFile fullest = new DataFile("", USUAL_ROW_BYTES, 1);
    for (Commit commit : timeline.commits()) {
      Set<FileGroup> replaced = Set.copyOf(commit.replaced());
      Map<FileGroup, List<Commit.Written>> written = new HashMap<>();
      replaced.forEach(group -> written.put(group, new ArrayList<>()));
      for (Commit.Written one : commit.written()) {
        written.computeIfAbsent(one.file().group(), group -> new ArrayList<>()).add(one);
        fullest = one.file().rows() > fullest.rows() ? one.file() : fullest;
      }
      written.forEach((group, files) ->
          entries
              .computeIfAbsent(group, key -> new ArrayList<>())
              .add(new GroupHistory.Entry(commit, files, replaced.contains(group))));
    }
    rowBytes = Math.max(1, fullest.bytes() / fullest.rows());
  }

  /** The groups that the chosen partitions have or had, ordered by name. */
  public List<FileGroup> in(Predicate<String> partitions) {
    Set<FileGroup> groups = new HashSet<>(entries.keySet());
    groups.removeIf(group -> !partitions.test(group.partition()));
    walk("", partitions, groups);
    return groups.stream().sorted(Comparator.comparing(FileGroup::name)).toList();
  }

  /** The same for one partition, with no search for the others. */
  public List<FileGroup> in(String partition) {
    return List.copyOf(listing(partition).keySet());
  }

  /** Every slice of the version in the chosen partitions, ordered by name. */
  public List<Slice> slices(Version version, Predicate<String> partitions) {
    return in(partitions).stream()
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
    return history(group).slice(version);
  }

  /** False if no row of the group can have a commit time from {@code from} to {@code to}. */
  public boolean mayHold(FileGroup group, String from, String to) {
    return history(group).mayHold(from, to);
  }

  /** The last known commit up to the instant that changed the group's rows, or empty. */
  public String lastChange(FileGroup group, String instant) {
    return history(group).lastChange(instant);
  }

  private GroupHistory history(FileGroup group) {
    return histories.computeIfAbsent(
        group,
        key ->
            new GroupHistory(
                timeline,
                group,
                entries.getOrDefault(group, List.of()),
                listing(group.partition()).getOrDefault(group, List.of())));
  }

  private void walk(String folder, Predicate<String> partitions, Set<FileGroup> groups) {
    List<StoragePathInfo> found = list(folder);
    if (found.stream()
        .anyMatch(e ->
            e.getPath()
                .getName()
                .startsWith(HoodiePartitionMetadata.HOODIE_PARTITION_METAFILE_PREFIX))) {
      if (partitions.test(folder)) {
        groups.addAll(listings.computeIfAbsent(folder, f -> byGroup(f, found)).keySet());
      }
      return;
    }
    for (StoragePathInfo entry : found) {
      String name = entry.getPath().getName();
      if (entry.isDirectory() && !name.equals(HoodieTableMetaClient.METAFOLDER_NAME)) {
        walk(below(folder, name), partitions, groups);
      }
    }
  }

  private Map<FileGroup, List<DataFile>> listing(String partition) {
    return listings.computeIfAbsent(partition, folder -> byGroup(folder, list(folder)));
  }

  private Map<FileGroup, List<DataFile>> byGroup(String folder, List<StoragePathInfo> found) {
    return found.stream()
        .filter(entry -> entry.isFile() && FSUtils.isDataFile(entry.getPath()))
        .filter(entry -> !entry.getPath().getName().endsWith(HoodieCDCUtils.CDC_LOGFILE_SUFFIX))
        .map(entry ->
            new DataFile(
                below(folder, entry.getPath().getName()),
                entry.getLength(),
                entry.getLength() / rowBytes))
        .collect(Collectors.groupingBy(DataFile::group));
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
