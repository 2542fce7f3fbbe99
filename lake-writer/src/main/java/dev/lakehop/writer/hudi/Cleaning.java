package dev.lakehop.writer.hudi;

import dev.lakehop.lake.table.ExportCursor;
import dev.lakehop.pipeline.Export;
import dev.lakehop.streaming.metrics.Sampled;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.writer.files.Io;
import dev.lakehop.writer.inventory.Inventory;
import dev.lakehop.writer.publish.Publication;
import dev.lakehop.writer.publish.Publisher;
import dev.lakehop.writer.publish.TableFolder;
import io.micrometer.core.instrument.Gauge;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.IntStream;
import org.apache.hudi.client.timeline.TimelineArchivers;
import org.apache.hudi.common.engine.HoodieEngineContext;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieAvroPayload;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.table.HoodieSparkTable;

/**
 * Has Hudi's own cleaner and archiver remove old files and commits, but none that a query may still
 * be reading or that an exporter has yet to send.
 */
final class Cleaning {
  private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(5);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
  private static final Duration LONGEST_QUERY = Duration.ofMinutes(30);
  private static final Duration LONGEST_HOLD = Duration.ofHours(24);
  private static final int MOST_COMMITS_HELD = 20_000;

  private final StageContext context;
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
    this.context = context;
    this.folder = folder;
    this.options = options;
    this.timeline = timeline;
    this.inventory = inventory;
    this.publisher = publisher;
    Sampled<Double> held = new Sampled<>(Double.NaN, Duration.ofSeconds(30), this::holdUsed);
    Gauge.builder("lakehop.cleaner.hold.ratio", held::get)
        .description("How much the slowest export has used of what cleaning holds back for it")
        .tags(context.tags())
        .register(context.around().meters());
  }

  /** A stage that has been idle for long looks less and less often. */
  Optional<Chore> ifDue(Duration idle) {
    long waited = System.nanoTime() - lastTry;
    if (waited < SHORTEST_PAUSE.toNanos() + Math.min(idle.toNanos() / 4, LONGEST_PAUSE.toNanos())) {
      return Optional.empty();
    }
    // A query takes longer on a larger table, and needs the files that it began with.
    Duration query = Duration.ofSeconds(15 + inventory.rows() / 100_000);
    return chore(Collections.min(List.of(query, LONGEST_QUERY)));
  }

  /** At the end of a drain nothing comes later, so only the count of commits spares files. */
  Optional<Chore> last() {
    return chore(Duration.ZERO);
  }

  private Optional<Chore> chore(Duration spared) {
    lastTry = System.nanoTime();
    if (timeline.activeCommits() <= options.mostActiveCommits()) {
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
    Duration kept = Collections.max(List.of(spared, options.timeRetained()));
    String keepFrom = Collections.min(List.of(through, Clock.spell(Instant.now().minus(kept))));
    return Optional.of(
        () -> {
          String exported = exported();
          if (options.cleans()) {
            table(keepFrom, exported).ifPresent(this::clean);
          }
          table(keepFrom, exported).ifPresent(this::archive);
          return () -> {};
        });
  }

  /** The completion time from which the slowest exporter needs the table's history. */
  private String exported() {
    return Collections.max(
        List.of(slowestExport(), Clock.spell(Instant.now().minus(LONGEST_HOLD))));
  }

  private String slowestExport() {
    return context.pipeline().stages(Export.class).stream()
        .filter(export -> export.table().equals(folder.location()))
        .map(export -> context.notesOf(export).get(ExportCursor.NOTE, ExportCursor.class))
        .map(cursor -> cursor.map(ExportCursor::completed).orElse(""))
        .min(Comparator.naturalOrder())
        .orElse(Clock.spell(Instant.now()));
  }

  /** The share of the longest hold, in time or in commits, that unsent commits take up. */
  private double holdUsed() {
    String slowest = slowestExport();
    List<String> unsent =
        History.completed(History.client(folder)).getInstants().stream()
            .map(HoodieInstant::getCompletionTime)
            .filter(completed -> completed.compareTo(slowest) > 0)
            .toList();
    if (unsent.isEmpty()) {
      return 0;
    }
    Duration waited = Duration.between(Clock.parse(Collections.min(unsent)), Instant.now());
    return Math.max(
        (double) waited.toSeconds() / LONGEST_HOLD.toSeconds(),
        (double) unsent.size() / MOST_COMMITS_HELD);
  }

  /** Hudi retains by count, so the count is worked out on the very timeline that it will see. */
  private Optional<HoodieSparkTable<HoodieAvroPayload>> table(String keepFrom, String exported) {
    HoodieTableMetaClient client = History.client(folder);
    List<HoodieInstant> commits = History.completed(client).getInstants();
    int retained =
        Math.max(
            Math.max(options.commitsRetained(), needed(commits, keepFrom)),
            Math.min(MOST_COMMITS_HELD, needed(commits, exported)));
    if (retained >= commits.size()) {
      return Optional.empty();
    }
    int least = Math.max(options.leastActiveCommits(), retained + 2);
    Properties settings = new Properties();
    settings.putAll(
        Map.of(
            "hoodie.table.name",
            options.tableName(),
            "hoodie.metadata.enable",
            "false",
            "hoodie.embed.timeline.server",
            "false",
            "hoodie.write.markers.type",
            "DIRECT",
            // With any other strategy the archiver keeps commits for Hudi's own compaction.
            "hoodie.compact.inline.trigger.strategy",
            "TIME_ELAPSED",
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

  private void clean(HoodieSparkTable<HoodieAvroPayload> table) {
    HoodieEngineContext engine = table.getContext();
    // A cleaning that a crash left open is finished before another is planned.
    if (table.getCleanTimeline().filterInflightsAndRequested().empty()) {
      table
          .createCleanerPlan(engine, Option.empty())
          .ifPresent(
              plan ->
                  table
                      .getActiveTimeline()
                      .saveToCleanRequested(
                          table
                              .getMetaClient()
                              .createNewInstant(
                                  HoodieInstant.State.REQUESTED,
                                  HoodieTimeline.CLEAN_ACTION,
                                  timeline.clock().next()),
                          Option.of(plan)));
      table.getMetaClient().reloadActiveTimeline();
    }
    table.clean(engine, null);
  }

  private void archive(HoodieSparkTable<HoodieAvroPayload> table) {
    HoodieTableMetaClient client = table.getMetaClient();
    Io.run(
        () ->
            TimelineArchivers.getInstance(
                    client.getTimelineLayoutVersion(), table.getConfig(), table)
                .archiveIfRequired(table.getContext(), false));
    client.reloadActiveTimeline();
    String first = History.completed(client).firstInstant().get().requestedTime();
    String changes = folder.own(HudiTable.CHANGES);
    folder.list(changes).stream()
        .filter(log -> FSUtils.getCommitTime(log).compareTo(first) < 0)
        .forEach(log -> folder.delete(changes + "/" + log));
  }
}
