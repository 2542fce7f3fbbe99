package dev.lakehop.streaming.host;

import java.util.HexFormat;
import java.util.regex.Pattern;

/** Keeps users' text from steering a terminal. */
public final class Terminal {
  private static final Pattern CONTROLS =
      Pattern.compile("[\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069]");

  private Terminal() {}

  /** The text with each control character as JSON would escape it, so JSON stays JSON. */
  public static String harmless(String text) {
    return CONTROLS
        .matcher(text)
        .replaceAll(found -> "\\\\u" + HexFormat.of().toHexDigits(found.group().charAt(0)));
  }
}
