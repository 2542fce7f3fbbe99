package dev.lakehop.writer.hudi;

import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.writer.files.Io;
import dev.lakehop.writer.inventory.GroupId;
import dev.lakehop.writer.inventory.Inventory;
import dev.lakehop.writer.publish.Publication;
import dev.lakehop.writer.publish.Publisher;
import dev.lakehop.writer.publish.TableFolder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.avro.model.HoodieCleanerPlan;
import org.apache.hudi.common.HoodieCleanStat;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.model.HoodieAvroPayload;
import org.apache.hudi.common.model.HoodieCleaningPolicy;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.util.CleanerUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.table.HoodieSparkTable;

/**
 * Removes old files and archives old commits, but none that a query may still be reading or that an
 * exporter has yet to send. Hudi's own cleaner and archiver would act at once, also in a copy of
 * the stage that has been replaced, so Hudi only plans and the work is a publication.
 */
final class Cleaning {
  private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(5);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
  private static final Duration LONGEST_QUERY = Duration.ofMinutes(30);

  private final ExportHold exports;
  private final TableFolder folder;
  private final HudiOptions options;
  private final Timeline timeline;
  private final Inventory inventory;
  private final Publisher publisher;
  private String savedThrough = "";
  private long lastTry = System.nanoTime();

  Cleaning(
      StageContext context,
      TableFolder folder,
      HudiOptions options,
      Timeline timeline,
      Inventory inventory,
      Publisher publisher) {

    this.folder = folder;
    this.options = options;
    this.timeline = timeline;
    this.inventory = inventory;
    this.publisher = publisher;
    exports = new ExportHold(context, folder);
  }

  /** A stage that has been idle for long looks less and less often. */
  Optional<Chore> ifDue(Duration idle) {
    long waited = System.nanoTime() - lastTry;
    if (waited < SHORTEST_PAUSE.toNanos() + Math.min(idle.toNanos() / 4, LONGEST_PAUSE.toNanos())) {
      return Optional.empty();
    }
    // A query takes longer on a larger table, and needs the files that it began with.
    Duration query = Duration.ofSeconds(15 + inventory.rows() / 100_000);
    return chore(Collections.min(List.of(query, LONGEST_QUERY)))
        .map(chore -> options.retention().inline() ? chore.inline() : chore);
  }

  /** At the end of a drain nothing comes later, so only the count of commits spares files. */
  Optional<Chore> last() {
    return chore(Duration.ZERO);
  }

  private Optional<Chore> chore(Duration spared) {
    lastTry = System.nanoTime();
    if (timeline.activeCommits() <= options.retention().mostActive()) {
      return Optional.empty();
    }
    timeline.requireOnlyOwn();
    String through = timeline.lastCompleted();
    if (!through.equals(savedThrough)) {
      Publication publication = publisher.begin();
      History.saved(folder)
          .replace(
              publication,
              new History.Saved(
                  WriterCommit.FORMAT, through, inventory.groups(), inventory.deletes()));
      publisher.publish(publication);
      savedThrough = through;
    }
    Duration kept = Collections.max(List.of(spared, options.retention().time()));
    String keepFrom = Collections.min(List.of(through, Clock.spell(Instant.now().minus(kept))));
    Publication publication = publisher.begin();
    return Optional.of(() -> {
      table(keepFrom, exports.from()).ifPresent(table -> stage(table, publication));
      return () -> publication.isEmpty() ? Optional.empty() : Optional.of(decide(publication));
    });
  }

  private Chore decide(Publication publication) {
    Runnable moves = publisher.decide(publication);
    return () -> {
      moves.run();
      return Optional::empty;
    };
  }

  private void stage(HoodieSparkTable<HoodieAvroPayload> table, Publication publication) {
    if (options.retention().cleans()) {
      table
          .createCleanerPlan(table.getContext(), Option.empty())
          .ifPresent(plan -> clean(plan, publication));
    }
    Io.run(() -> new Archive(folder, table, publication).stage());
  }

  /** Hudi retains by count, so the count is worked out on the very timeline that it will see. */
  private Optional<HoodieSparkTable<HoodieAvroPayload>> table(String keepFrom, String exported) {
    HoodieTableMetaClient client = History.client(folder);
    List<HoodieInstant> commits = History.completed(client).getInstants();
    int retained =
        Math.max(
            Math.max(options.retention().commits(), needed(commits, keepFrom)),
            Math.min(ExportHold.MOST_COMMITS_HELD, needed(commits, exported)));
    if (retained >= commits.size()) {
      return Optional.empty();
    }
    int least = Math.max(options.retention().leastActive(), retained + 2);
    Properties settings = new Properties();
    settings.putAll(options.forHudi());
    settings.putAll(
        Map.of(
            "hoodie.table.name",
            options.tableName(),
            "hoodie.metadata.enable",
            "false",
            "hoodie.embed.timeline.server",
            "false",
            "hoodie.clean.commits.retained",
            String.valueOf(retained),
            "hoodie.keep.min.commits",
            String.valueOf(least),
            "hoodie.keep.max.commits",
            String.valueOf(least + 1)));
    HoodieWriteConfig config =
        HoodieWriteConfig.newBuilder()
            .withPath(folder.location().qualified())
            .withProperties(settings)
            .build();
    return Optional.of(
        HoodieSparkTable.create(
            config, new HoodieLocalEngineContext(client.getStorageConf()), client));
  }

  /** How many of the last commits span all that completed from that time on, and the one before. */
  private static int needed(List<HoodieInstant> commits, String from) {
    return IntStream.range(0, commits.size())
        .filter(i -> commits.get(i).getCompletionTime().compareTo(from) >= 0)
        .map(i -> commits.size() - i + 1)
        .findFirst()
        .orElse(1);
  }

  private void clean(HoodieCleanerPlan plan, Publication publication) {
    List<HoodieCleanStat> partitions = new ArrayList<>();
    plan.getFilePathsToBeDeletedPerPartition()
        .forEach((partition, files) -> {
          List<String> names =
              files.stream().map(file -> new Path(file.getFilePath()).getName()).toList();
          names.forEach(name -> publication.remove(GroupId.path(partition, name)));
          partitions.add(
              HoodieCleanStat.builder()
                  .withPolicy(HoodieCleaningPolicy.KEEP_LATEST_COMMITS)
                  .withPartitionPath(partition)
                  .withDeletePathPatterns(names)
                  .withSuccessDeleteFiles(names)
                  .withFailedDeleteFiles(List.of())
                  .withEarliestCommitToRetain(plan.getEarliestInstantToRetain().getTimestamp())
                  .withLastCompletedCommitTimestamp(plan.getLastCompletedCommitTimestamp())
                  .build());
        });
    timeline.addCleaning(
        publication,
        plan,
        CleanerUtils.convertCleanMetadata(
            timeline.clock().next(), Option.empty(), partitions, plan.getExtraMetadata()));
  }
}
