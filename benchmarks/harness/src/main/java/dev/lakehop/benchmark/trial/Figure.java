package dev.lakehop.benchmark.trial;

import java.util.Locale;
import java.util.OptionalDouble;

/** What a run measures. */
public enum Figure {
  ROWS_PER_SECOND,
  FIRST_ROW_SECONDS,
  AGGREGATE_P50_MS,
  AGGREGATE_P99_MS,
  FEED_P50_MS,
  FEED_P99_MS,
  BATCH_MS,
  EXPORT_MS,
  PROCESS_SECONDS,
  FIXED_SECONDS,
  CPU_SECONDS,
  PEAK_MEMORY_MB,
  SNAPSHOT_QUERY_SECONDS,
  COMPACTIONS;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** How many times better Lakehop's value is than a peer's, where one value can be better. */
  public OptionalDouble ratio(double lakehop, double peer) {
    return switch (this) {
      case ROWS_PER_SECOND -> OptionalDouble.of(lakehop / peer);
      case COMPACTIONS -> OptionalDouble.empty();
      default -> OptionalDouble.of(peer / lakehop);
    };
  }
}
