package dev.lakehop.streaming.stage;

import static java.util.Objects.requireNonNull;

import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.ledger.Counts;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;

/** The metrics that every stage has. They come from tasks' reports, so they hold on a cluster. */
final class StageMeters {
  private final Counter read;
  private final Counter written;
  private final Map<Reason, Counter> deadLetters = new EnumMap<>(Reason.class);
  private final Timer batches;

  StageMeters(StageContext context, Source<?> source) {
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
            .tags(context.tags())
            .register(registry);
    Gauge.builder("lakehop.lag", source::backlog)
        .description("Input that waits: records of a topic, bytes of files or a spool, or commits")
        .tags(context.tags())
        .register(registry);
  }

  void record(Counts counts, Map<Reason, Long> dead, Duration took) {
    read.increment((double) counts.read());
    written.increment((double) counts.written());
    dead.forEach((reason, n) -> requireNonNull(deadLetters.get(reason)).increment((double) n));
    batches.record(took);
  }
}
