package dev.lakehop.lake.changes;

import dev.lakehop.lake.read.HudiTable;
import dev.lakehop.lake.table.OwnCommit;
import dev.lakehop.lake.timeline.Commit;
import dev.lakehop.lake.timeline.DataFile;
import dev.lakehop.lake.timeline.HistoryGone;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hudi.storage.StoragePath;

/**
 * The files in which Lakehop's writer says what each commit changed. Nothing is listed for them.
 */
record ChangeFiles(HudiTable table) {
  private static final long ROWS_OF_ONE_PART = 100_000;
  private static final long ROWS_OF_A_FURTHER_PART = 2_000_000;

  /**
   * Those of one commit.
   *
   * @throws HistoryGone if one is missing
   */
  List<DataFile> of(Commit commit, Predicate<String> partitions) {
    List<String> paths = commit.own().map(OwnCommit::changeFiles).orElse(List.of());
    Map<String, DataFile> written = new HashMap<>();
    commit.written().forEach(w -> written.put(w.file().path(), w.file()));
    List<DataFile> files =
        paths.stream()
            .map(path ->
                written.getOrDefault(
                    path, new DataFile(path, 0, 1 + commit.changes() / paths.size())))
            .filter(file -> partitions.test(file.group().partition()))
            .toList();
    files.forEach(this::require);
    return files;
  }

  private void require(DataFile file) {
    try {
      if (!table
          .timeline()
          .client()
          .getStorage()
          .exists(new StoragePath(table.location().qualified() + "/" + file.path()))) {
        throw HistoryGone.ofFile("the file " + file.path());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether the commit's change files are all that it adds to the table's file groups. */
  static boolean areItsData(Commit commit) {
    return commit.changesData()
        && commit.replaced().isEmpty()
        && commit
            .own()
            .map(own -> Set.copyOf(own.changeFiles()))
            .filter(
                files -> commit.written().stream().allMatch(w -> files.contains(w.file().path())))
            .isPresent();
  }

  /** Where each key that the commits changed ended up. */
  List<Share> outcomes(List<Commit> commits) {
    List<List<DataFile>> files =
        commits.stream()
            .filter(Commit::changesData)
            .map(commit -> of(commit, any -> true))
            .toList();
    if (files.size() > 1 && !keysStayInTheirGroups(commits)) {
      long rows = weight(files);
      int parts = rows <= ROWS_OF_ONE_PART ? 1 : (int) (2 + rows / ROWS_OF_A_FURTHER_PART);
      return IntStream.range(0, parts)
          .mapToObj(
              p -> new Share("%09d".formatted(p), new Work.Latest(files, p, parts), rows / parts))
          .toList();
    }
    SortedMap<String, List<List<DataFile>>> byGroup = new TreeMap<>();
    for (List<DataFile> ofCommit : files) {
      ofCommit.stream()
          .collect(Collectors.groupingBy(file -> file.group().name()))
          .forEach((name, its) -> byGroup.computeIfAbsent(name, key -> new ArrayList<>()).add(its));
    }
    return byGroup.entrySet().stream()
        .map(g -> new Share(g.getKey(), new Work.Latest(g.getValue(), 0, 1), weight(g.getValue())))
        .toList();
  }

  /**
   * Whether only one file group has each key's last word. A key that moves is marked as such, but
   * one that is deleted may come back in another group.
   */
  private static boolean keysStayInTheirGroups(List<Commit> commits) {
    return commits.stream().allMatch(c -> c.changesData() ? areItsData(c) : c.replaced().isEmpty())
        && commits.subList(0, commits.size() - 1).stream()
            .noneMatch(c -> c.changesData() && c.deleted() > 0);
  }

  private static long weight(List<List<DataFile>> files) {
    return files.stream().flatMap(List::stream).mapToLong(DataFile::weight).sum();
  }
}
