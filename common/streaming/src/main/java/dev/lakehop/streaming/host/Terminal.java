package dev.lakehop.streaming.host;

import com.google.common.base.CharMatcher;
import java.util.HexFormat;

/** Keeps users' text from steering a terminal. */
public final class Terminal {
  private static final CharMatcher CONTROLS =
      CharMatcher.inRange('\0', '\037')
          .or(CharMatcher.inRange('\177', '\237'))
          .or(CharMatcher.inRange('\u202a', '\u202e'))
          .or(CharMatcher.inRange('\u2066', '\u2069'))
          .precomputed();
  private static final CharMatcher BUT_LAYOUT =
      CONTROLS.and(CharMatcher.noneOf("\t\r\n")).precomputed();

  private Terminal() {}

  /** The text with each control character as JSON would escape it, so JSON stays JSON. */
  public static String harmless(String text) {
    return escape(text, CONTROLS);
  }

  /** The same, but tabs and line ends stay. */
  public static String harmlessLines(String text) {
    return escape(text, BUT_LAYOUT);
  }

  private static String escape(String text, CharMatcher unwanted) {
    if (unwanted.matchesNoneOf(text)) {
      return text;
    }
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      out.append(unwanted.matches(c) ? "\\u" + HexFormat.of().toHexDigits(c) : c);
    }
    return out.toString();
  }
}
