package dev.lakehop.exporter;

import dev.lakehop.lake.read.HudiTable;
import dev.lakehop.lake.read.Layout;
import dev.lakehop.pipeline.Export;
import dev.lakehop.pipeline.InvalidPipeline;
import dev.lakehop.streaming.stage.StageContext;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/** Keeps an eye on an export's table: waits for it, sees its commits, and follows its columns. */
final class Watch {
  /** Looking takes at most this share of a core. */
  private static final long REST_PER_LOOK = 10;

  private static final Duration LONGEST_REST = Duration.ofSeconds(1);

  private final Export stage;
  private final StageContext context;
  private final Configuration hadoop;
  private final Set<String> said = new HashSet<>();
  private Optional<HudiTable> table;
  private Optional<Layout> layout = Optional.empty();
  private Optional<Feed> feed = Optional.empty();
  private boolean news = true;
  private long nextLook = System.nanoTime();

  Watch(Export stage, StageContext context) {
    this.stage = stage;
    this.context = context;
    hadoop = context.hadoop();
    table = HudiTable.find(stage.table(), hadoop);
    follow();
  }

  Optional<HudiTable> table() {
    return table;
  }

  /** Nothing while the table lacks the columns that are wanted of it. */
  Optional<Feed> feed() {
    return feed;
  }

  /** Whether the table may have something to export. A draining stage never looks again. */
  boolean hasNews() {
    long start = System.nanoTime();
    if (context.draining() || start - nextLook < 0) {
      return news;
    }
    boolean changed;
    if (table.isPresent()) {
      changed = table.get().refresh();
    } else {
      table = HudiTable.find(stage.table(), hadoop);
      changed = table.isPresent();
    }
    if (changed) {
      news = true;
      follow();
    } else {
      long end = System.nanoTime();
      nextLook = end + Math.min(REST_PER_LOOK * (end - start), LONGEST_REST.toNanos());
    }
    return news;
  }

  void caughtUp() {
    news = false;
  }

  private void follow() {
    Optional<Layout> now = table.flatMap(HudiTable::layout);
    if (now.isEmpty()) {
      sayOnce(
          (context.draining() ? "there is no table yet at " : "waiting for a table at ")
              + stage.table());
    }
    if (now.equals(layout)) {
      return;
    }
    layout = now;
    try {
      feed =
          now.map(columns -> Feed.of(stage, columns, table.orElseThrow().isOwn(), context::spark));
      feed.ifPresent(found -> context.publish(found.shape()));
    } catch (InvalidPipeline e) {
      // The settings were checked against the writer's, so it is about to add the column.
      if (context.draining() || context.pipeline().upstreamOf(stage).isEmpty()) {
        throw e;
      }
      feed = Optional.empty();
      sayOnce("waiting for the table's writer: " + e.getMessage());
    }
  }

  private void sayOnce(String message) {
    if (said.add(message)) {
      context.say(message);
    }
  }
}
