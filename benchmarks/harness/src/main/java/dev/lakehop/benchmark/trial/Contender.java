package dev.lakehop.benchmark.trial;

import java.util.Locale;

/** The systems that are timed. */
public enum Contender {
  LAKEHOP,
  SPARK,
  /** Plain Spark with Hudi's options left alone. */
  SPARK_DEFAULTS,
  FLINK,
  KAFKA_STREAMS;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
