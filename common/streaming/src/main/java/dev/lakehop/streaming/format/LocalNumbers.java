package dev.lakehop.streaming.format;

import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Numbers as spreadsheets write them: with a decimal comma, or with thousands set apart. */
public final class LocalNumbers {
  private static final Pattern EITHER_WAY = Pattern.compile("[-+]?[1-9]\\d{0,2}[.,]\\d{3}");
  private static final Pattern WITH_POINT = spelling("\\.", ",");
  private static final Pattern WITH_COMMA = spelling(",", ".");

  /** How a spreadsheet saves a whole number of twelve digits or more, of which it keeps six. */
  private static final Pattern SHORTENED = Pattern.compile("-?\\d(?:[.,]\\d{1,5})?E\\+1[1-8]");

  /** Full-width digits and signs, and the typographer's minus. */
  private static final String WIDE = "０１２３４５６７８９．，＋－−";

  private static final String NARROW = "0123456789.,+--";

  private final @Nullable Character mark;
  private final char delimiter;
  private final boolean whole;
  private final boolean pointIsDecimal;

  /** {@code mark} is the decimal mark, if it is known; {@code whole} is true of integer columns. */
  LocalNumbers(@Nullable Character mark, char delimiter, boolean whole) {
    this.mark = mark;
    this.delimiter = delimiter;
    this.whole = whole;
    pointIsDecimal = mark == null ? delimiter != ';' && !whole : mark == '.';
  }

  private static Pattern spelling(String decimal, String thousands) {
    String gap = "[" + thousands + " '\\u2019\\u00a0\\u202f\\u2009]";
    return Pattern.compile(
        "[-+]?(?:\\d*|[1-9]\\d{0,2}(?:%1$s\\d{2,3})*%1$s\\d{3})(?:%2$s\\d+)?(?:[eE][-+]?\\d+)?"
            .formatted(gap, decimal));
  }

  /** The decimal mark that this number alone proves, if any. */
  public static Optional<Character> markOf(String number) {
    boolean point = WITH_POINT.matcher(number).matches();
    return point == WITH_COMMA.matcher(number).matches()
        ? Optional.empty()
        : Optional.of(point ? '.' : ',');
  }

  /** Whether the text means what it would in JSON, as nearly all do. */
  boolean isPlain(byte[] text, int from, int to) {
    for (int i = from; i < to; i++) {
      byte next = text[i];
      if ((next < '0' || next > '9')
          && (next != '-' || i > from)
          && (next != '.' || !pointIsDecimal)) {
        return false;
      }
    }
    return true;
  }

  /** The number with a decimal point and no gaps. Text that is no such number is left as it is. */
  String respell(String written) {
    String number = withLeadingMinus(StringUtils.replaceChars(written, WIDE, NARROW));
    if (whole && SHORTENED.matcher(number).matches()) {
      throw new IllegalArgumentException(
          "a spreadsheet has dropped its last digits. Format the column as text or as a number, and save it again");
    }
    Character decimal =
        EITHER_WAY.matcher(number).matches() ? decide(number) : markOf(number).orElse('.');
    if (!(decimal == '.' ? WITH_POINT : WITH_COMMA).matcher(number).matches()
        || number.chars().noneMatch(Character::isDigit)) {
      return written;
    }
    if (decimal == ',' && delimiter == ',' && (mark == null || mark != ',')) {
      throw new IllegalArgumentException(
          "a comma in a file of commas is not taken for a decimal one. Set \"decimal_mark: comma\"");
    }
    StringBuilder plain = new StringBuilder();
    for (int i = 0; i < number.length(); i++) {
      char next = number.charAt(i);
      if (next == decimal) {
        plain.append('.');
      } else if ("0123456789-+eE".indexOf(next) >= 0) {
        plain.append(next);
      }
    }
    return plain.toString();
  }

  /** Accountants put a negative number in brackets, or its minus behind it. */
  private static String withLeadingMinus(String number) {
    if (number.startsWith("(") && number.endsWith(")")) {
      return "-" + number.substring(1, number.length() - 1);
    }
    return number.endsWith("-") ? "-" + number.substring(0, number.length() - 1) : number;
  }

  private char decide(String number) {
    if (mark != null) {
      return mark;
    }
    if (!whole && (delimiter == ';') == number.contains(",")) {
      return delimiter == ';' ? ',' : '.';
    }
    throw new IllegalArgumentException(
        "its mark could set apart thousands or a fraction. Set \"decimal_mark\" to point or comma");
  }
}
