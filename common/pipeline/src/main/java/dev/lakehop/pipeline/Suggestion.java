package dev.lakehop.pipeline;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;

/** The "Did you mean" of error messages. */
public final class Suggestion {
  private Suggestion() {}

  /** A sentence, led by a space, with the nearest choice or else all of them. */
  public static String among(String wrong, Collection<String> choices) {
    if (choices.isEmpty()) {
      return "";
    }
    String nearest = Collections.min(choices, Comparator.comparingInt(c -> distance(wrong, c)));
    if (distance(wrong, nearest) <= Math.max(2, wrong.length() / 3)) {
      return " Did you mean \"" + nearest + "\"?";
    }
    return " The choices are: " + String.join(", ", choices) + ".";
  }

  private static int distance(String from, String to) {
    String a = from.toLowerCase(Locale.ROOT);
    String b = to.toLowerCase(Locale.ROOT);
    int[] row = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= b.length(); j++) {
        int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }
}
