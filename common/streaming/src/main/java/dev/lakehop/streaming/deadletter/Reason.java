package dev.lakehop.streaming.deadletter;

import java.util.Locale;

/** Why a stage could not take a record. */
public enum Reason {
  MALFORMED,
  TYPE,
  MISSING,
  TOO_LARGE,
  LATE,
  FUTURE,
  QUERY;

  /** The spelling in headers and listings. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  public static Reason of(String label) {
    return valueOf(label.toUpperCase(Locale.ROOT));
  }
}
