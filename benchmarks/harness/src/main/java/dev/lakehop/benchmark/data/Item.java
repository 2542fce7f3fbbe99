package dev.lakehop.benchmark.data;

import org.jspecify.annotations.Nullable;

/** One row of input. */
public interface Item {
  /** Its key in a topic. */
  @Nullable String key();

  String json();

  /** Its line in a CSV or text file. */
  String plain();
}
