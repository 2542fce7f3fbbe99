package dev.lakehop.streaming.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;

/** Reads a date or a timestamp into Spark's days or microseconds. */
final class TimeParser {
  private final Kind kind;
  private final ZoneId zone;
  private final int fixedOffset;
  private final @Nullable String pattern;
  private final @Nullable DateTimeFormatter formatter;
  private final IsoTime iso = new IsoTime();

  /** Whether the last text was spelled as a record in a topic spells it. */
  boolean standard;

  TimeParser(Kind kind, TimeFormats formats) {
    this.kind = kind;
    zone = formats.zone();
    fixedOffset =
        zone.normalized() instanceof ZoneOffset fixed ? fixed.getTotalSeconds() : IsoTime.NO_OFFSET;
    String own = kind == Kind.DATE ? formats.date() : formats.timestamp();
    pattern = own != null || kind == Kind.DATE ? own : formats.date();
    formatter = pattern == null ? null : SpelledTime.formatter(pattern);
  }

  long parse(byte[] text, int from, int to) {
    if (formatter == null && iso.read(text, from, to)) {
      return fromIso();
    }
    String spelled = new String(text, from, to - from, UTF_8).strip();
    try {
      SpelledTime time =
          formatter == null ? SpelledTime.parse(spelled) : SpelledTime.parse(spelled, formatter);
      standard = false;
      return convert(
          DateTimeUtils.localDateTimeToMicros(time.local()),
          time.zone()
              .map(named -> time.local().atZone(named).getOffset().getTotalSeconds())
              .orElse(IsoTime.NO_OFFSET));
    } catch (DateTimeException | ArithmeticException e) {
      if (formatter != null && iso.read(text, from, to) && iso.strict) {
        return fromIso();
      }
      throw new IllegalArgumentException(
          formatter == null ? "there is no such day or time" : "it does not fit " + pattern, e);
    }
  }

  private long fromIso() {
    standard =
        iso.strict
            && iso.hasTime == (kind != Kind.DATE)
            && (iso.offsetSeconds != IsoTime.NO_OFFSET) == (kind == Kind.TIMESTAMP);
    return convert(iso.local, iso.offsetSeconds);
  }

  private long convert(long local, int offsetSeconds) {
    if (kind == Kind.TIMESTAMP) {
      int offset = offsetSeconds != IsoTime.NO_OFFSET ? offsetSeconds : offsetAt(local);
      return local - offset * IsoTime.MICROS_PER_SECOND;
    }
    if (kind == Kind.DATE) {
      if (local % IsoTime.MICROS_PER_DAY != 0) {
        throw new IllegalArgumentException("its time of day would be lost");
      }
      return local / IsoTime.MICROS_PER_DAY;
    }
    if (offsetSeconds != IsoTime.NO_OFFSET && offsetSeconds != 0) {
      throw new IllegalArgumentException("its offset would be lost");
    }
    return local;
  }

  private int offsetAt(long local) {
    return fixedOffset != IsoTime.NO_OFFSET
        ? fixedOffset
        : zone.getRules().getOffset(DateTimeUtils.microsToLocalDateTime(local)).getTotalSeconds();
  }
}
