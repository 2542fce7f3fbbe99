package dev.lakehop.writer.hudi;

import dev.lakehop.streaming.stage.Finding;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.writer.change.Shard;
import dev.lakehop.writer.files.Recount;
import dev.lakehop.writer.files.Staging;
import dev.lakehop.writer.files.TaskSettings;
import dev.lakehop.writer.index.Deletes;
import dev.lakehop.writer.index.KeyMap;
import dev.lakehop.writer.inventory.DataFile;
import dev.lakehop.writer.inventory.DeletesFile;
import dev.lakehop.writer.inventory.FileGroup;
import dev.lakehop.writer.inventory.Inventory;
import dev.lakehop.writer.publish.TableFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.hudi.storage.StoragePath;
import org.apache.spark.api.java.JavaSparkContext;

/** Checks a Hudi table's files, and the rows that they merge to, against its commits. */
public final class HudiAudit {
  private static final int TRIES = 3;

  private HudiAudit() {}

  public static List<Finding> of(StageContext context, TableFolder folder) {
    TaskSettings tasks = new TaskSettings(context, folder.location());
    for (int tries = 1; ; tries++) {
      History history = History.of(folder).orElseThrow();
      List<Finding> findings = check(tasks, folder, history);
      // A running writer may have replaced and cleaned files meanwhile.
      if (findings.stream().noneMatch(finding -> finding.verdict() == Finding.Verdict.FAILED)
          || tries == TRIES
          || paths(History.of(folder).orElseThrow()).equals(paths(history))) {
        return findings;
      }
    }
  }

  private static Set<String> paths(History history) {
    return Stream.concat(
            history.inventory().groups().stream()
                .flatMap(g -> g.files().stream())
                .map(DataFile::path),
            history.inventory().deletes().stream().map(DeletesFile::path))
        .collect(Collectors.toSet());
  }

  private static List<Finding> check(TaskSettings tasks, TableFolder folder, History history) {
    Staging table = tasks.staging("");
    RowChecks rows = new RowChecks(table, history.head().columns(), history.head().layout());
    List<String> faults = new ArrayList<>(strays(folder, history));
    history
        .stranger()
        .ifPresent(c -> faults.add("another program made the commit " + c.requestedTime()));
    JavaSparkContext spark = tasks.spark();
    List<Recount> parts =
        spark
            .parallelize(history.inventory().groups())
            .map(rows::count)
            .union(spark.parallelize(history.inventory().deletes()).map(file -> read(table, file)))
            .collect();
    boolean whole = parts.stream().allMatch(part -> part.fault().isEmpty());
    return Recount.findings(
        whole && rows.columns().keyed() ? keys(spark, rows, history.inventory()) : parts,
        faults,
        history.rows());
  }

  /** Files that Hudi's readers would take for part of the table, though no commit wrote them. */
  private static List<String> strays(TableFolder folder, History history) {
    Set<String> known = paths(history);
    HoodieTimeline commits = History.completed(history.table());
    return folder
        .walk(path -> !path.equals(".hoodie"))
        .filter(path -> !known.contains(path))
        .filter(path -> {
          StoragePath file = HadoopFSUtils.convertToStoragePath(folder.path(path));
          if (!FSUtils.isDataFile(file)) {
            return false;
          }
          String instant = FSUtils.getCommitTime(file.getName());
          return commits.containsOrBeforeTimelineStarts(instant)
              && history
                  .inventory()
                  .group(FSUtils.getFileIdFromFilePath(file))
                  .filter(group -> path.startsWith(group.id().folder()))
                  .filter(group -> instant.compareTo(group.base().instant()) < 0)
                  .isEmpty();
        })
        .map("the file %s was not written by this stage"::formatted)
        .toList();
  }

  /** One task for each shard, since a key can be in any group that covers its shard. */
  private static List<Recount> keys(JavaSparkContext spark, RowChecks rows, Inventory inventory) {
    int shards = inventory.shards();
    List<FileGroup> groups = inventory.groups();
    return spark
        .parallelize(
            IntStream.range(0, shards).mapToObj(n -> new Shard(n, shards)).toList(), shards)
        .map(shard ->
            rows.countKeys(
                shard, groups.stream().filter(g -> g.id().shard().covers(shard)).toList()))
        .collect();
  }

  private static Recount read(Staging table, DeletesFile file) {
    return Recount.of(
        file.path(),
        () -> {
          try (KeyMap keys = new KeyMap()) {
            Deletes.read(table, file, file.shard(), keys);
            return 0L;
          }
        });
  }
}
