package dev.lakehop.streaming.stage;

import static java.util.Objects.requireNonNull;

import dev.lakehop.pipeline.Ingest;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.ledger.Counts;
import dev.lakehop.streaming.ledger.LedgerState;
import dev.lakehop.streaming.metrics.LagClock;
import dev.lakehop.streaming.metrics.Sampled;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.hadoop.fs.Path;

/** The metrics that every stage has. They come from tasks' reports, so they hold on a cluster. */
final class StageMeters {
  private static final Duration[] BUCKETS =
      LongStream.of(50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000, 300_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final Counter read;
  private final Counter written;
  private final Map<Reason, Counter> deadLetters = new EnumMap<>(Reason.class);
  private final Timer batches;
  private final Source<?> source;
  private final LagClock clock = new LagClock();

  StageMeters(StageContext context, Flow<?> flow) {
    source = flow.source();
    MeterRegistry registry = context.around().meters();
    read =
        Counter.builder("lakehop.rows.read")
            .description("Input records of finished batches")
            .tags(context.tags())
            .register(registry);
    written =
        Counter.builder("lakehop.rows.written")
            .description("Output rows of finished batches")
            .tags(context.tags())
            .register(registry);
    for (Reason reason : Reason.values()) {
      deadLetters.put(
          reason,
          Counter.builder("lakehop.dead.letters")
              .description("Records set aside")
              .tags(context.tags().and("reason", reason.label()))
              .register(registry));
    }
    batches =
        Timer.builder("lakehop.batch.duration")
            .description("Time from a batch's plan to its end")
            .serviceLevelObjectives(BUCKETS)
            .tags(context.tags())
            .register(registry);
    String unit = context.stage() instanceof Ingest ? "bytes" : "records";
    Gauge.builder("lakehop.lag." + unit, source::backlog)
        .description("Input that waits, in " + unit)
        .tags(context.tags())
        .register(registry);
    Gauge.builder("lakehop.lag.seconds", () -> lag().toMillis() / 1000.0)
        .description("How long the oldest input that waits has been waiting")
        .tags(context.tags())
        .register(registry);
    Gauge.builder("lakehop.commit.age", () -> commitAge(context.ledger()))
        .description("Time since the last batch was committed, by this process or an earlier one")
        .baseUnit("seconds")
        .tags(context.tags())
        .register(registry);
    if (flow.query().filter(Flow.Query::stateful).isPresent()) {
      Gauge.builder("lakehop.state.size", stateSize(context)::get)
          .description("Stored state, with the versions kept for recovery")
          .baseUnit("bytes")
          .tags(context.tags())
          .register(registry);
    }
  }

  private static double commitAge(LedgerState ledger) {
    return ledger
        .lastDone()
        .map(done -> (System.currentTimeMillis() - done.millis()) / 1000.0)
        .orElse(Double.NaN);
  }

  /** Executors hold the state, and all of them store it in the stage's folder. */
  private static Sampled<Double> stateSize(StageContext context) {
    Path folder = new Path(context.folder().qualified());
    return new Sampled<>(
        Double.NaN,
        Duration.ofSeconds(30),
        () ->
            (double) folder.getFileSystem(context.hadoop()).getContentSummary(folder).getLength());
  }

  /** Looks at the backlog. Doing so round each batch tells what arrives from what is taken. */
  synchronized Duration lag() {
    return clock.see(Math.max(0, source.backlog()), System.nanoTime());
  }

  void record(Counts counts, Map<Reason, Long> dead, Duration took) {
    read.increment((double) counts.read());
    written.increment((double) counts.written());
    dead.forEach((reason, n) -> requireNonNull(deadLetters.get(reason)).increment((double) n));
    batches.record(took);
    lag();
  }
}
