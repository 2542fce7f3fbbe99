package dev.lakehop.cli.output;

import org.jspecify.annotations.Nullable;

/**
 * One value of a listing.
 *
 * @param text null for a null
 * @param literal whether the text is JSON as it stands, as a number or an object is
 */
public record Cell(@Nullable String text, boolean literal) {
  /** A string, a number, a boolean or null. */
  public static Cell of(@Nullable Object value) {
    return new Cell(
        value == null ? null : value.toString(),
        value instanceof Number || value instanceof Boolean);
  }
}
