package dev.lakehop.streaming.codec;

import dev.lakehop.pipeline.TimeBound;
import java.math.BigDecimal;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A time in one of the spellings that people use. What cannot be read is refused with an {@link
 * IllegalArgumentException} that says why.
 *
 * @param zone present if the text named one
 */
record SpelledTime(LocalDateTime local, Optional<ZoneId> zone) {
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,19}(\\.\\d{1,9})?");
  private static final Pattern DATE =
      Pattern.compile(
          "(?i)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\\.?,? +)?"
              + "(\\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+"
              + "(\\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+(\\d{1,4})(.*)");
  private static final Pattern CLOCK =
      Pattern.compile(
          "(?i)(?:T|:|,? +(?:at )?)(\\d{1,2}):(\\d{2})(?::(\\d{2})(?:[.,](\\d{1,9}))?)?"
              + "[ \\u202f]*(?:([ap])\\.?m\\.?)? *(Z|UTC|GMT|(?:UTC|GMT)?[+-]\\d{1,2}(?::?\\d{2})?)?"
              + "(?:\\[[\\w/+-]+])?");

  /** A day and a time, to the minute or the millisecond, with nothing between their parts. */
  private static final Pattern COMPACT =
      Pattern.compile(
          "(19|20)\\d\\d(0[1-9]|1[0-2])(0[1-9]|[12]\\d|3[01])([01]\\d|2[0-3])[0-5]\\d([0-5]\\d{4})?");

  /** The formatter for a user's pattern, in which 31 February is no date. */
  static DateTimeFormatter formatter(String pattern) {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(pattern)
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  /** Reads text that begins as the pattern says; a time of day may follow a date's pattern. */
  static SpelledTime parse(String text, DateTimeFormatter pattern) {
    ParsePosition position = new ParsePosition(0);
    TemporalAccessor parsed = pattern.parse(text, position);
    LocalTime time = parsed.query(TemporalQueries.localTime());
    if (time == null && !parsed.isSupported(ChronoField.MINUTE_OF_HOUR)) {
      return withClock(LocalDate.from(parsed), text.substring(position.getIndex()));
    }
    if (time == null || position.getIndex() < text.length()) {
      throw new DateTimeException("the pattern does not cover the text");
    }
    return new SpelledTime(
        LocalDate.from(parsed).atTime(time),
        Optional.ofNullable(parsed.query(TemporalQueries.zone())));
  }

  static SpelledTime parse(String text) {
    if (NUMBER.matcher(text).matches()) {
      return ofNumber(text);
    }
    if (text.matches("[+-]\\d{4,6}-\\d\\d-\\d\\d.*")) {
      return parse(text, DateTimeFormatter.ISO_LOCAL_DATE);
    }
    Matcher parts = DATE.matcher(text);
    if (!parts.matches()) {
      throw unknownSpelling();
    }
    return withClock(date(parts.group(1), parts.group(2), parts.group(3)), parts.group(4));
  }

  private static LocalDate date(String first, String second, String third) {
    if (first.matches("\\d{4}")) {
      return LocalDate.of(Integer.parseInt(first), month(second), Integer.parseInt(third));
    }
    if (third.length() != 4) {
      throw new IllegalArgumentException(
          "its year has no century, so its parts cannot be told apart. Set \"date_format\", as in"
              + " dd/MM/yy");
    }
    int year = Integer.parseInt(third);
    if (!isNumber(first) && !isNumber(second)) {
      throw unknownSpelling();
    }
    if (!isNumber(second) || (isNumber(first) && Integer.parseInt(first) > 12)) {
      return LocalDate.of(year, month(second), Integer.parseInt(first));
    }
    int day = Integer.parseInt(second);
    if (isNumber(first) && day <= 12 && day != month(first)) {
      throw new IllegalArgumentException(
          "day and month could be either way round. Set \"date_format\", as in dd/MM/yyyy or"
              + " MM/dd/yyyy");
    }
    return LocalDate.of(year, month(first), day);
  }

  private static boolean isNumber(String part) {
    return Character.isDigit(part.charAt(0));
  }

  private static int month(String part) {
    if (isNumber(part)) {
      return Integer.parseInt(part);
    }
    return Stream.of(Month.values())
        .filter(month -> month.name().startsWith(part.toUpperCase(Locale.ROOT)))
        .findFirst()
        .orElseThrow(SpelledTime::unknownSpelling)
        .getValue();
  }

  private static SpelledTime withClock(LocalDate date, String rest) {
    if (rest.isEmpty()) {
      return new SpelledTime(date.atStartOfDay(), Optional.empty());
    }
    Matcher clock = CLOCK.matcher(rest);
    if (!clock.matches()) {
      throw unknownSpelling();
    }
    int hour = Integer.parseInt(clock.group(1));
    if (clock.group(5) != null) {
      ChronoField.CLOCK_HOUR_OF_AMPM.checkValidValue(hour);
      hour = hour % 12 + (clock.group(5).equalsIgnoreCase("p") ? 12 : 0);
    }
    String fraction = Objects.requireNonNullElse(clock.group(4), "");
    return new SpelledTime(
        date.atTime(
            hour,
            Integer.parseInt(clock.group(2)),
            Integer.parseInt(Objects.requireNonNullElse(clock.group(3), "0")),
            Integer.parseInt(fraction + "0".repeat(9 - fraction.length()))),
        Optional.ofNullable(clock.group(6)).map(zone -> ZoneId.of(zone.toUpperCase(Locale.ROOT))));
  }

  /** {@code 20240131}, {@code 20240131093000}, or a count since 1970 whose size tells its unit. */
  private static SpelledTime ofNumber(String text) {
    if (text.matches("[12]\\d{7}(\\d{6})?")) {
      return new SpelledTime(TimeBound.parse(text).local(), Optional.empty());
    }
    if (COMPACT.matcher(text).matches()) {
      throw new IllegalArgumentException(
          "it could be a day and a time, or a count since 1970. For a file, set \"timestamp_format\", as in yyyyMMddHHmm");
    }
    BigDecimal count = new BigDecimal(text);
    int digits = count.precision() - count.scale();
    if (digits <= 8 && count.signum() != 0) {
      throw new IllegalArgumentException(
          "so small a number could be a year, a spreadsheet's day number or seconds since 1970."
              + " Write it as a date, such as 2024-01-31");
    }
    if (digits == 11) {
      throw new IllegalArgumentException(
          "it could be milliseconds near 1970, or seconds far from it. Write it as a date, such as 1971-01-31");
    }
    int unit = digits <= 11 ? 0 : digits <= 14 ? 3 : digits <= 17 ? 6 : 9;
    BigDecimal[] seconds = count.movePointLeft(unit).divideAndRemainder(BigDecimal.ONE);
    Instant instant =
        Instant.ofEpochSecond(seconds[0].longValue(), seconds[1].movePointRight(9).longValue());
    return new SpelledTime(
        LocalDateTime.ofInstant(instant, ZoneOffset.UTC), Optional.of(ZoneOffset.UTC));
  }

  private static IllegalArgumentException unknownSpelling() {
    return new IllegalArgumentException(
        "the spelling is not known. For a file, set \"date_format\" or \"timestamp_format\"");
  }
}
