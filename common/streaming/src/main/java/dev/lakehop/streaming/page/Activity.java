package dev.lakehop.streaming.page;

import dev.lakehop.pipeline.Stage;
import dev.lakehop.streaming.ledger.Counts;
import dev.lakehop.streaming.ledger.Entry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.stream.LongStream;

/**
 * What a stage has done lately, from its ledger.
 *
 * @param lag absent if the stage does not run in this process
 */
record Activity(Stage stage, State state, List<Entry.Done> batches, OptionalLong lag, Instant now) {
  static final Duration SPAN = Duration.ofMinutes(5);
  private static final Duration STEP = Duration.ofSeconds(10);

  /** Whether it runs, as this process sees it. */
  enum State {
    STARTING,
    RUNNING,
    STOPPED,
    NOT_RUN_HERE;

    String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  Counts total() {
    return batches.isEmpty() ? Counts.NONE : batches.getLast().total();
  }

  /** The records read a second in each step, oldest first. Rounded up, so that a trickle shows. */
  long[] rates() {
    long[] read = new long[(int) SPAN.dividedBy(STEP)];
    for (Entry.Done batch : batches) {
      long age = Math.max(0, now.toEpochMilli() - batch.millis()) / STEP.toMillis();
      if (age < read.length) {
        read[read.length - 1 - (int) age] += batch.counts().read();
      }
    }
    return LongStream.of(read).map(n -> -Math.floorDiv(-n, STEP.toSeconds())).toArray();
  }
}
