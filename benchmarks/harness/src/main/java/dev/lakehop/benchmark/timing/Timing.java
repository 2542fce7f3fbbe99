package dev.lakehop.benchmark.timing;

import dev.lakehop.benchmark.trial.Trial;
import java.io.IOException;

/** The ways to drive a system and time it. All of them look on from outside its process. */
public enum Timing {
  /** The input is there, and the system ends when it is through. */
  DRAIN,
  /** The input comes over a socket, as fast as the system takes it. */
  FLOOD,
  FIRST_ROW,
  LATENCY,
  SMALL_BATCHES,
  SMALL_COMMITS;

  /** The rows of a small batch or commit, and of the run that shows a system's fixed cost. */
  public static final long FEW_ROWS = 1_000;

  public boolean measuresThroughput() {
    return this == DRAIN || this == FLOOD;
  }

  public void run(Trial trial) throws IOException {
    switch (this) {
      case DRAIN -> trial.drain();
      case FLOOD -> IngestTimings.flood(trial);
      case FIRST_ROW -> IngestTimings.firstRow(trial);
      case LATENCY -> Latency.run(trial);
      case SMALL_BATCHES -> Rounds.batches(trial);
      case SMALL_COMMITS -> Rounds.commits(trial);
    }
  }
}
