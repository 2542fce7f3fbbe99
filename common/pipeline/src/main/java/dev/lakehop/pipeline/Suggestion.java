package dev.lakehop.pipeline;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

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
    return LevenshteinDistance.getDefaultInstance()
        .apply(from.toLowerCase(Locale.ROOT), to.toLowerCase(Locale.ROOT));
  }
}
