package dev.lakehop.streaming.codec;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.stream.LongStream;
import org.apache.spark.sql.types.Decimal;

/**
 * Reads numbers exactly. Up to 18 plain digits never leave a {@code long}; all else goes through
 * {@link BigDecimal}. What does not fit is refused with an {@link IllegalArgumentException}.
 */
final class NumberParser {
  static final long[] TENS = LongStream.iterate(1, power -> power * 10).limit(19).toArray();
  private static final int LONGEST_TEXT = 1100;

  private long unscaled;
  private int scale;

  /** Whether the last whole number was written in digits alone. */
  boolean plain;

  private boolean readPlain(byte[] text, int from, int to) {
    boolean negative = from < to && text[from] == '-';
    int first = negative ? from + 1 : from;
    int point = -1;
    long value = 0;
    for (int i = first; i < to; i++) {
      int digit = text[i] - '0';
      if (digit >= 0 && digit <= 9) {
        value = value * 10 + digit;
      } else if (text[i] == '.' && point < 0 && to - first > 1) {
        point = i;
      } else {
        return false;
      }
    }
    unscaled = negative ? -value : value;
    scale = point < 0 ? 0 : to - point - 1;
    return to > first && to - first <= 18;
  }

  long whole(byte[] text, int from, int to, long largest) {
    long value;
    plain = readPlain(text, from, to) && scale == 0;
    if (plain) {
      value = unscaled;
    } else {
      BigInteger exact = rescale(big(text, from, to), 19, 0).unscaledValue();
      if (exact.bitLength() > 63) {
        throw outOfRange();
      }
      value = exact.longValue();
    }
    if (value > largest || value < -largest - 1) {
      throw outOfRange();
    }
    return value;
  }

  Decimal decimal(byte[] text, int from, int to, int precision, int wantedScale) {
    if (precision <= 18 && readPlain(text, from, to) && scale <= wantedScale) {
      if (Math.abs(unscaled) >= TENS[precision - wantedScale + scale]) {
        throw outOfRange();
      }
      return Decimal.createUnsafe(unscaled * TENS[wantedScale - scale], precision, wantedScale);
    }
    BigDecimal exact = rescale(big(text, from, to), precision - wantedScale, wantedScale);
    return Decimal.apply(exact, precision, wantedScale);
  }

  double real(byte[] text, int from, int to, boolean single) {
    // Both operands are exact, so the one division rounds correctly.
    if (!single && readPlain(text, from, to) && unscaled != 0 && Math.abs(unscaled) < 1L << 53) {
      return unscaled / (double) TENS[scale];
    }
    String spelled = new String(text, from, to - from, UTF_8).strip();
    if (spelled.matches("(?i)nan|[+-]?inf(inity)?")) {
      return spelled.equalsIgnoreCase("nan")
          ? Double.NaN
          : spelled.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    boolean zero = big(text, from, to).signum() == 0;
    double value = single ? Float.parseFloat(spelled) : Double.parseDouble(spelled);
    if (Double.isInfinite(value) || (value == 0 && !zero)) {
      throw outOfRange();
    }
    return value;
  }

  private static BigDecimal big(byte[] text, int from, int to) {
    if (to - from > LONGEST_TEXT) {
      throw outOfRange();
    }
    try {
      return new BigDecimal(new String(text, from, to - from, US_ASCII).strip());
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("it is not a number", e);
    }
  }

  /** Checks the size first: {@code 1e999999999} is short to write and slow to expand. */
  private static BigDecimal rescale(BigDecimal number, int wholeDigits, int fractionDigits) {
    BigDecimal shortest = number.stripTrailingZeros();
    if (shortest.signum() != 0 && (long) shortest.precision() - shortest.scale() > wholeDigits) {
      throw outOfRange();
    }
    if (shortest.scale() > fractionDigits) {
      throw new IllegalArgumentException("part of its fraction would be lost");
    }
    return shortest.setScale(fractionDigits, RoundingMode.UNNECESSARY);
  }

  private static IllegalArgumentException outOfRange() {
    return new IllegalArgumentException("it is out of range");
  }
}
