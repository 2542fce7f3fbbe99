package dev.lakehop.writer.hudi;

import dev.lakehop.lake.table.ExportCursor;
import dev.lakehop.pipeline.Export;
import dev.lakehop.streaming.metrics.Sampled;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.writer.publish.TableFolder;
import io.micrometer.core.instrument.Gauge;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.apache.hudi.common.table.timeline.HoodieInstant;

/** The history of a table that its exporters have yet to send, up to a limit. */
final class ExportHold {
  static final int MOST_COMMITS_HELD = 20_000;
  private static final Duration LONGEST_HOLD = Duration.ofHours(24);

  private final StageContext context;
  private final TableFolder folder;

  ExportHold(StageContext context, TableFolder folder) {
    this.context = context;
    this.folder = folder;
    Sampled<Double> held = new Sampled<>(Double.NaN, Duration.ofSeconds(30), this::holdUsed);
    Gauge.builder("lakehop.cleaner.hold.ratio", held::get)
        .description("How much the slowest export has used of what cleaning holds back for it")
        .tags(context.tags())
        .register(context.around().meters());
  }

  /** The completion time from which the slowest exporter needs the table's history. */
  String from() {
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
}
