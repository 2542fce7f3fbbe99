package dev.lakehop.benchmark.trial;

import java.util.Locale;

/** Where a workload's first stage finds its rows. */
public enum Input {
  JSON,
  CSV,
  TEXT,
  PARQUET,
  /** A topic that is filled beforehand. */
  TOPIC,
  /** A Hudi table that Lakehop has written beforehand. */
  TABLE,
  /** The benchmark sends them while the system runs. */
  LIVE;

  String format() {
    return name().toLowerCase(Locale.ROOT);
  }
}
