package dev.lakehop.pipeline;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Optional;

/**
 * A time as a user writes one: 8, 14 or 17 digits, or an ISO date or timestamp.
 *
 * @param offset present if the text named one
 */
public record TimeBound(LocalDateTime local, Optional<ZoneOffset> offset) {
  private static final DateTimeFormatter DIGITS =
      DateTimeFormatter.ofPattern("uuuuMMddHHmmssSSS").withResolverStyle(ResolverStyle.STRICT);

  public static TimeBound parse(String text) {
    String time = text.strip();
    try {
      if (time.matches("\\d{8}|\\d{14}|\\d{17}")) {
        String padded = time + "0".repeat(17 - time.length());
        return new TimeBound(LocalDateTime.parse(padded, DIGITS), Optional.empty());
      }
      if (time.length() == 10) {
        return new TimeBound(LocalDate.parse(time).atStartOfDay(), Optional.empty());
      }
      TemporalAccessor parsed = DateTimeFormatter.ISO_DATE_TIME.parse(time.replace(' ', 'T'));
      return new TimeBound(
          LocalDateTime.from(parsed), Optional.ofNullable(parsed.query(TemporalQueries.offset())));
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          ("\"%s\" is not a time. Write 8, 14 or 17 digits (20240131, 20240131093000), or an ISO"
                  + " date or timestamp (2024-01-31, 2024-01-31T09:30:00Z)")
              .formatted(text),
          e);
    }
  }

  /** Also takes a duration such as {@code 2h}, for that long before {@code now}. */
  public static TimeBound parse(String text, Instant now) {
    return Durations.FORM.matcher(text.strip()).matches()
        ? of(now.minus(Durations.parse(text)))
        : parse(text);
  }

  public static TimeBound of(Instant moment) {
    return new TimeBound(
        LocalDateTime.ofInstant(moment, ZoneOffset.UTC), Optional.of(ZoneOffset.UTC));
  }

  /** The time in 17 digits, as a timeline in that zone spells it. Such texts sort as times do. */
  public String digitsIn(ZoneId zone) {
    LocalDateTime time = offset.isPresent() ? LocalDateTime.ofInstant(in(zone), zone) : local;
    if (time.getYear() < 0 || time.getYear() > 9999) {
      return (time.getYear() < 0 ? "0" : "9").repeat(17);
    }
    return DIGITS.format(time);
  }

  /** The moment meant, taking the time to be in {@code zone} unless it names an offset. */
  public Instant in(ZoneId zone) {
    return local.atZone(offset.isPresent() ? offset.get() : zone).toInstant();
  }
}
