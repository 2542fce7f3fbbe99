package dev.lakehop.aggregate.time;

import dev.lakehop.pipeline.Aggregate;
import dev.lakehop.streaming.ledger.Json;
import dev.lakehop.streaming.ledger.Notes;
import dev.lakehop.streaming.stage.StageContext;
import io.micrometer.core.instrument.Gauge;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A stage's watermark: the least event time over the partitions that are not idle, less a delay.
 */
public final class Watermarks {
  /** The watermark before any record is seen: earlier than any time that a record can have. */
  static final long BEGINNING = Instant.parse("-99999-01-01T00:00:00Z").toEpochMilli();

  private static final String NOTE = "watermark";

  /**
   * What the ledger keeps.
   *
   * @param heardMillis when each partition last had a record, by the wall clock
   */
  private record Stored(
      long watermarkMillis,
      long startedMillis,
      Map<Integer, EventClock.State> clocks,
      Map<Integer, Long> heardMillis) {}

  private final Aggregate.Watermark settings;
  private final Notes notes;
  private volatile Stored stored;

  public Watermarks(Aggregate.Watermark settings, StageContext context) {
    this.settings = settings;
    notes = context.notes();
    stored =
        notes
            .get(NOTE, Stored.class)
            .orElse(new Stored(BEGINNING, System.currentTimeMillis(), Map.of(), Map.of()));
    notes.put(NOTE, stored);
    Gauge.builder("lakehop.watermark.delay", this::delaySeconds)
        .description("How far the watermark is behind the clock")
        .baseUnit("seconds")
        .tags(context.tags())
        .register(context.around().meters());
  }

  public static void forget(StageContext context) {
    context.notes().remove(NOTE);
  }

  private double delaySeconds() {
    return current() == BEGINNING ? Double.NaN : (System.currentTimeMillis() - current()) / 1000.0;
  }

  /** The watermark of the last batch, in milliseconds. */
  public long current() {
    return stored.watermarkMillis();
  }

  public Map<Integer, EventClock.State> clocks() {
    return stored.clocks();
  }

  /** The watermark for the next batch. It never goes back. */
  public long next(int partitions, Supplier<Set<Integer>> caughtUp) {
    long furthest =
        stored.clocks().values().stream()
            .mapToLong(EventClock.State::high)
            .max()
            .orElse(EventClock.NONE);
    long silentSince = System.currentTimeMillis() - settings.idle().toMillis();
    IntPredicate silent =
        p -> stored.heardMillis().getOrDefault(p, stored.startedMillis()) <= silentSince;
    Set<Integer> empty =
        IntStream.range(0, partitions).anyMatch(silent) ? caughtUp.get() : Set.of();
    long least =
        IntStream.range(0, partitions)
            .filter(p -> !silent.test(p) || !empty.contains(p))
            .mapToLong(p -> reached(p, furthest))
            .min()
            .orElse(furthest);

    return least == EventClock.NONE
        ? current()
        : Math.max(current(), Math.floorDiv(least, 1000) - settings.delay().toMillis());
  }

  /** Another partition can bear a jump out, as the next record would. */
  private long reached(int partition, long furthest) {
    EventClock.State clock = stored.clocks().getOrDefault(partition, EventClock.State.UNSET);
    boolean borneOut =
        clock.jump() != EventClock.NONE
            && furthest != EventClock.NONE
            && clock.jump() - furthest <= settings.maxAhead().toMillis() * 1000;
    return borneOut ? clock.jump() : clock.high();
  }

  /** Takes in a finished batch: its watermark, and the clock of each partition that it read. */
  public void advance(long watermarkMillis, Map<Integer, String> reports) {
    Map<Integer, EventClock.State> clocks = new TreeMap<>(stored.clocks());
    Map<Integer, Long> heard = new TreeMap<>(stored.heardMillis());
    reports.forEach((partition, report) -> {
      clocks.put(partition, Json.read(report, EventClock.State.class));
      heard.put(partition, System.currentTimeMillis());
    });
    stored = new Stored(watermarkMillis, stored.startedMillis(), clocks, heard);
    notes.put(NOTE, stored);
  }
}
