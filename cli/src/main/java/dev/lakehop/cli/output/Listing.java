package dev.lakehop.cli.output;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows on their way to standard output. */
public sealed interface Listing permits TableListing, CsvListing, JsonListing {
  void add(List<Cell> row);

  /** Adds a row of strings, numbers, booleans and nulls. */
  default void add(@Nullable Object... values) {
    add(Arrays.stream(values).map(Cell::of).toList());
  }

  /** Prints what is held back. */
  default void finish() {}
}
