package dev.lakehop.streaming.codec;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.time.LocalDate;

/** Writes Spark's days and microseconds in ISO 8601. */
final class TimeWriter {
  private long lastDay;
  private final byte[] lastDate = "1970-01-01".getBytes(US_ASCII);

  Bytes date(long day, Bytes out) {
    if (day != lastDay) {
      LocalDate date = LocalDate.ofEpochDay(day);
      if (date.getYear() < 0 || date.getYear() > 9999) {
        return out.add(date.toString());
      }
      int start = out.size();
      out.addDigits(date.getYear(), 4).add('-').addDigits(date.getMonthValue(), 2).add('-');
      out.addDigits(date.getDayOfMonth(), 2);
      System.arraycopy(out.array(), start, lastDate, 0, lastDate.length);
      lastDay = day;
      return out;
    }
    return out.add(lastDate);
  }

  Bytes timestamp(long micros, Bytes out) {
    long ofDay = Math.floorMod(micros, IsoTime.MICROS_PER_DAY);
    int seconds = (int) (ofDay / IsoTime.MICROS_PER_SECOND);
    int fraction = (int) (ofDay % IsoTime.MICROS_PER_SECOND);
    date(Math.floorDiv(micros, IsoTime.MICROS_PER_DAY), out);
    out.addPair('T', seconds / 3600).addPair(':', seconds / 60 % 60).addPair(':', seconds % 60);
    if (fraction == 0) {
      return out;
    }
    return fraction % 1000 == 0
        ? out.add('.').addDigits(fraction / 1000, 3)
        : out.add('.').addDigits(fraction, 6);
  }
}
