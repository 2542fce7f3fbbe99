package dev.lakehop.ingest.sample;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells 03/15/2024 from 15/03/2024, where a sample's own days prove which it is. */
final class DayOrder {
  private static final Pattern DATE =
      Pattern.compile("\\s*(\\d{1,2})([/.-])(\\d{1,2})\\2(\\d{4}|\\d{2})\\b");

  private DayOrder() {}

  /** Whether the text begins with a date that only a pattern can make sure of. */
  static boolean matters(String text) {
    return DATE.matcher(text).lookingAt();
  }

  /** The one pattern that the texts prove, if they prove any. */
  static Optional<String> patternOf(Stream<String> texts) {
    List<String> proved = texts.flatMap(text -> proof(text).stream()).distinct().toList();
    return proved.size() == 1 ? Optional.of(proved.get(0)) : Optional.empty();
  }

  private static Optional<String> proof(String text) {
    Matcher date = DATE.matcher(text);
    if (!date.lookingAt() || date.group(4).length() < 4) {
      return Optional.empty();
    }
    boolean dayFirst = Integer.parseInt(date.group(1)) > 12;
    boolean monthFirst = Integer.parseInt(date.group(3)) > 12;
    return dayFirst == monthFirst
        ? Optional.empty()
        : Optional.of((dayFirst ? "d/M/yyyy" : "M/d/yyyy").replace("/", date.group(2)));
  }
}
