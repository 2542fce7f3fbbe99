package dev.lakehop.streaming.codec;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/**
 * Reads times that begin with the year, straight from bytes: {@code 2024-01-31T09:30:00.5+01:00},
 * and the same with slashes, dots, a space or fewer parts. The result is in the fields.
 */
final class IsoTime {
  static final long MICROS_PER_SECOND = 1_000_000;
  static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;
  static final int NO_OFFSET = Integer.MIN_VALUE;

  /** Microseconds since 1970 on the clock of the text's own zone. */
  long local;

  int offsetSeconds;
  boolean hasTime;

  /** Whether the text is in the strict spelling of RFC 3339, but for parts that it lacks. */
  boolean strict;

  private byte[] text = new byte[0];
  private int at;
  private int end;
  private long lastDatePrefix = -1;
  private int lastDateSuffix;
  private long lastMidnight;

  /** Whether the text is such a time. */
  boolean read(byte[] bytes, int from, int to) {
    if (to - from < 8) {
      return false;
    }
    text = bytes;
    at = from;
    end = to;
    strict = true;
    offsetSeconds = NO_OFFSET;
    if (!date()) {
      return false;
    }
    hasTime = at < end;
    if (!hasTime) {
      return true;
    }
    byte separator = bytes[at++];
    strict &= separator == 'T';
    return (separator == 'T' || separator == ' ' || separator == 't') && time() && offset();
  }

  private boolean date() {
    // Neighbouring records are mostly of one day.
    long prefix = Words.at(text, at);
    int suffix = end - at >= 10 ? text[at + 8] << 8 | (text[at + 9] & 0xFF) : -1;
    if (prefix == lastDatePrefix && suffix == lastDateSuffix) {
      at += 10;
      local = lastMidnight;
      return true;
    }
    int century = twoDigits(at);
    int years = twoDigits(at + 2);
    byte separator = text[at + 4];
    if ((century | years) < 0 || (separator != '-' && separator != '/' && separator != '.')) {
      return false;
    }
    strict = separator == '-';
    at += 5;
    int year = century * 100 + years;
    int month = part();
    int day = skip((char) separator) ? part() : -1;
    if (month < 1 || month > 12 || day < 1 || day > Month.of(month).length(Year.isLeap(year))) {
      return false;
    }
    local = LocalDate.of(year, month, day).toEpochDay() * MICROS_PER_DAY;
    if (strict) {
      lastDatePrefix = prefix;
      lastDateSuffix = suffix;
      lastMidnight = local;
    }
    return true;
  }

  private boolean time() {
    int hour = part();
    int minute = skip(':') ? part() : -1;
    boolean hasSeconds = skip(':');
    int second = hasSeconds ? part() : 0;
    strict &= hasSeconds;
    if ((hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 59) {
      return false;
    }
    local += (hour * 3600L + minute * 60L + second) * MICROS_PER_SECOND;
    if (!hasSeconds || !skip('.')) {
      return true;
    }
    int first = at;
    for (int worth = 100_000; at < end && isDigit(text[at]); worth /= 10) {
      local += (long) worth * (text[at++] - '0');
    }
    return at > first;
  }

  private boolean offset() {
    if (at == end) {
      return true;
    }
    if (skip('Z')) {
      offsetSeconds = 0;
      return at == end;
    }
    int sign = skip('+') ? 1 : skip('-') ? -1 : 0;
    int hours = part();
    boolean colon = skip(':');
    strict &= colon;
    int minutes = colon || at < end ? part() : 0;
    offsetSeconds = sign * (hours * 3600 + minutes * 60);
    return sign != 0
        && at == end
        && (hours | minutes) >= 0
        && minutes <= 59
        && hours * 60 + minutes <= 18 * 60;
  }

  /** One or two digits, or -1. */
  private int part() {
    int two = at + 2 <= end ? twoDigits(at) : -1;
    if (two >= 0) {
      at += 2;
      return two;
    }
    strict = false;
    return at < end && isDigit(text[at]) ? text[at++] - '0' : -1;
  }

  private int twoDigits(int i) {
    int tens = text[i] - '0';
    int ones = text[i + 1] - '0';
    return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -1 : tens * 10 + ones;
  }

  private boolean skip(char expected) {
    boolean present = at < end && text[at] == expected;
    if (present) {
      at++;
    }
    return present;
  }

  private static boolean isDigit(byte b) {
    return b >= '0' && b <= '9';
  }
}
