package dev.lakehop.writer.hudi;

import dev.lakehop.lake.table.TableColumns;
import dev.lakehop.writer.files.TaskSettings;
import dev.lakehop.writer.inventory.DataFile;
import dev.lakehop.writer.inventory.FileGroup;
import dev.lakehop.writer.inventory.GroupWrite;
import dev.lakehop.writer.inventory.Inventory;
import dev.lakehop.writer.publish.Publication;
import dev.lakehop.writer.publish.Publisher;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hudi.avro.model.HoodieCompactionOperation;
import org.apache.hudi.avro.model.HoodieCompactionPlan;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.CompactionUtils;

/**
 * Compacts file groups as Hudi's readers expect: a plan on the timeline first, so that they know
 * where later logs belong, and a commit at the end. A plan that a crash left open is run again.
 */
final class Compactions {
  /** A compaction that is on the timeline. */
  record Plan(String instant, List<FileGroup> groups) {}

  private final TaskSettings tasks;
  private final Timeline timeline;
  private final Inventory inventory;
  private final Publisher publisher;
  private final Deque<Plan> leftOpen = new ArrayDeque<>();

  Compactions(TaskSettings tasks, Timeline timeline, Inventory inventory, Publisher publisher) {
    this.tasks = tasks;
    this.timeline = timeline;
    this.inventory = inventory;
    this.publisher = publisher;
  }

  void resume(HoodieTableMetaClient table) {
    for (var pending : CompactionUtils.getAllPendingCompactionPlans(table)) {
      String instant = pending.getLeft().requestedTime();
      leftOpen.add(
          new Plan(
              instant,
              pending.getRight().getOperations().stream()
                  .flatMap(operation -> inventory.group(operation.getFileId()).stream())
                  .map(group -> group.before(instant))
                  .toList()));
    }
  }

  /** A plan from before this start, which must be run before any other is made. */
  Optional<Plan> takeOpen() {
    return Optional.ofNullable(leftOpen.poll());
  }

  /** Nothing if there are no groups. */
  Optional<Plan> plan(List<FileGroup> groups) {
    if (groups.isEmpty()) {
      return Optional.empty();
    }
    Plan plan = new Plan(timeline.clock().next(), groups);
    Publication publication = publisher.begin();
    timeline.begin(
        publication,
        HoodieTimeline.COMPACTION_ACTION,
        plan.instant(),
        HoodieCompactionPlan.newBuilder()
            .setOperations(groups.stream().map(Compactions::operation).toList())
            .setVersion(CompactionUtils.LATEST_COMPACTION_METADATA_VERSION)
            .build());
    publisher.publish(publication);
    return Optional.of(plan);
  }

  Optional<Plan> planAll() {
    return plan(inventory.groups());
  }

  private static HoodieCompactionOperation operation(FileGroup group) {
    return HoodieCompactionOperation.newBuilder()
        .setFileId(group.id().fileId())
        .setPartitionPath(group.id().folder())
        .setBaseInstantTime(group.base().instant())
        .setDataFilePath(group.base().name())
        .setDeltaFilePaths(group.logs().stream().map(DataFile::name).toList())
        .setMetrics(Map.of())
        .build();
  }

  /**
   * @param earlier the columns with which the groups' files were written
   * @param beside whether batches go on meanwhile, and so keep half of the cores
   */
  Chore run(Plan plan, TableColumns earlier, Commits commits, boolean beside) {
    Publication publication = publisher.begin();
    Writing writing = commits.writing(publication, plan.instant());
    int cores = Math.max(1, tasks.spark().defaultParallelism() / (beside ? 2 : 1));
    return () -> {
      List<GroupWrite.Staged> files =
          Merge.rewrite(tasks.spark(), writing, earlier, plan.groups(), cores);
      return () -> {
        commits.compacted(publication, plan.instant(), files);
        publisher.publish(publication);
        return Optional.empty();
      };
    };
  }
}
