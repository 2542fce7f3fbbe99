package dev.lakehop.aggregate;

import dev.lakehop.aggregate.plan.EventTimeUse;
import dev.lakehop.aggregate.plan.Lookups;
import dev.lakehop.aggregate.plan.Plans;
import dev.lakehop.aggregate.plan.Refusal;
import dev.lakehop.aggregate.probe.ProbeBuilder;
import dev.lakehop.aggregate.probe.RowProbe;
import dev.lakehop.aggregate.time.EventClock;
import dev.lakehop.pipeline.Aggregate;
import dev.lakehop.streaming.codec.JsonRowReader;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.ledger.Json;
import dev.lakehop.streaming.topic.RecordDecoder;
import dev.lakehop.streaming.topic.TopicRecord;
import java.io.Serializable;
import java.time.Instant;
import java.util.BitSet;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one partition's records, and sets aside those that Spark would drop unseen or fail on.
 *
 * <p>Trying a row on the query doubles the work, so it is done only where there is cause: for a row
 * behind the watermark, and for every row once the task has failed.
 */
final class Guard implements RecordDecoder {
  /**
   * What a guard needs to know of the query.
   *
   * @param eventTime the ordinal of the watermark's column, or -1
   * @param evicts whether the query closes state by event time
   */
  record Rules(
      SourceRows source,
      BitSet needed,
      RowProbe probe,
      int eventTime,
      long maxAheadMicros,
      boolean evicts)
      implements Serializable {

    static Rules of(StageQuery query, LogicalPlan plan) {
      Aggregate stage = query.stage();

      BitSet needed = Plans.neededColumns(plan);
      int eventTime = StageQuery.eventTimeOrdinal(stage, query.source().columns());
      if (eventTime >= 0) {
        needed.set(eventTime);
      }
      boolean evicts = EventTimeUse.evicts(query.plan(), query.mode());
      try {
        if (query.output().content() == Shape.Content.UPDATES) {
          Lookups.requireOneMatch(
              plan, query.source().shape().content() == Shape.Content.UPDATES, query.spark());
        }
        return new Rules(
            query.source(),
            needed,
            ProbeBuilder.build(plan, evicts, query.spark()),
            eventTime,
            stage.watermark().map(watermark -> watermark.maxAhead().toMillis() * 1000).orElse(0L),
            evicts);
      } catch (Refusal e) {
        throw stage.queryMistake(String.valueOf(e.getMessage()));
      }
    }
  }

  private final Rules rules;
  private final RecordDecoder rows;
  private final long watermarkMicros;
  private final EventClock clock;
  private final boolean tryEveryRow;
  private RowProbe.@Nullable Session probe;

  Guard(Rules rules, long watermarkMillis, EventClock.State seen) {
    this.rules = rules;
    rows = rules.source().decoder(rules.needed());
    watermarkMicros = watermarkMillis * 1000;
    clock = new EventClock(seen, rules.maxAheadMicros());
    tryEveryRow = TaskContext.get().attemptNumber() > 0 || rules.probe().everyRow();
  }

  @Override
  public @Nullable InternalRow decode(TopicRecord record) {
    InternalRow row = rows.decode(record);
    if (row == null) {
      return null;
    }
    boolean timed = rules.eventTime() >= 0 && !row.isNullAt(rules.eventTime());
    long time = timed ? row.getLong(rules.eventTime()) : 0;
    if (timed && time - record.timestamp() * 1000 > rules.maxAheadMicros()) {
      throw new BadRecord(
          Reason.FUTURE,
          "its event time %s is more than max_ahead past the time it reached Kafka, %s"
              .formatted(
                  Instant.ofEpochMilli(time / 1000), Instant.ofEpochMilli(record.timestamp())));
    }
    if (!timed && rules.evicts()) {
      throw JsonRowReader.missing(rules.source().columns().apply(rules.eventTime()).name());
    }
    if (tryEveryRow || (rules.evicts() && time <= watermarkMicros)) {
      tryOnQuery(row, time);
    }
    if (timed) {
      clock.see(time);
    }
    return row;
  }

  private void tryOnQuery(InternalRow row, long time) {
    if (probe == null) {
      probe = rules.probe().open(watermarkMicros);
    }
    if (probe.isLate(row)) {
      throw new BadRecord(
          Reason.LATE,
          "its event time %s is behind the watermark %s, and all that it could change is closed"
              .formatted(
                  Instant.ofEpochMilli(Math.floorDiv(time, 1000)),
                  Instant.ofEpochMilli(watermarkMicros / 1000)));
    }
  }

  @Override
  public String report() {
    return rules.eventTime() < 0 ? "" : Json.write(clock.state());
  }
}
