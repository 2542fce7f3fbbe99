package dev.lakehop.writer.hudi;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import org.apache.hudi.common.table.timeline.HoodieInstantTimeGenerator;

/** Hudi's 17-digit times, in UTC. They always rise, also if the machine's clock is set back. */
final class Clock {
  private static final DateTimeFormatter DIGITS =
      HoodieInstantTimeGenerator.MILLIS_INSTANT_TIME_FORMATTER.withZone(ZoneOffset.UTC);

  private long last;

  static String spell(Instant time) {
    return DIGITS.format(time);
  }

  static Instant parse(String time) {
    return DIGITS.parse(time, Instant::from);
  }

  synchronized void pass(String time) {
    last = Math.max(last, parse(time).toEpochMilli());
  }

  synchronized String next() {
    last = Math.max(last + 1, System.currentTimeMillis());
    return spell(Instant.ofEpochMilli(last));
  }
}
