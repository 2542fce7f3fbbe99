package dev.lakehop.streaming.page;

import dev.lakehop.pipeline.Stage;
import dev.lakehop.streaming.ledger.Counts;
import dev.lakehop.streaming.ledger.Entry;
import java.util.List;
import java.util.OptionalLong;

/**
 * What a stage has done lately, from its ledger.
 *
 * @param lag absent if the stage does not run in this process
 */
record Activity(Stage stage, List<Entry.Done> batches, OptionalLong lag, long nowMillis) {
  static final int BARS = 30;
  static final int SECONDS_A_BAR = 10;

  Counts total() {
    return batches.isEmpty() ? Counts.NONE : batches.get(batches.size() - 1).total();
  }

  /** The records read in each stretch of time, oldest first. */
  long[] bars() {
    long[] bars = new long[BARS];
    for (Entry.Done batch : batches) {
      long age = Math.max(0, nowMillis - batch.millis()) / (SECONDS_A_BAR * 1000);
      if (age < BARS) {
        bars[BARS - 1 - (int) age] += batch.counts().read();
      }
    }
    return bars;
  }

  long rowsPerSecond() {
    return bars()[BARS - 1] / SECONDS_A_BAR;
  }
}
