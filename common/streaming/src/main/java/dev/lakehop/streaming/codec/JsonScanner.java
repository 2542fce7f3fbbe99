package dev.lakehop.streaming.codec;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import java.util.HexFormat;

/** Steps through the tokens of one JSON text in place, and refuses all that RFC 8259 does. */
final class JsonScanner {
  private static final Token NULL = new Token("null".getBytes(US_ASCII));
  private static final Token TRUE = new Token("true".getBytes(US_ASCII));
  private static final Token FALSE = new Token("false".getBytes(US_ASCII));

  byte[] bytes = new byte[0];
  int at;

  /** Whether the last string had an escape in it. */
  boolean escaped;

  private int start;
  private int end;

  void reset(byte[] text, int from, int to) {
    bytes = text;
    start = from;
    at = from;
    end = to;
  }

  /** The first byte of the next token, or 0 at the end. */
  int peek() {
    int next = at < end ? bytes[at] : 0;
    return next > ' ' ? next : skipSpace();
  }

  private int skipSpace() {
    while (at < end) {
      byte next = bytes[at];
      if (next > ' ' || (next != ' ' && next != '\n' && next != '\r' && next != '\t')) {
        return next;
      }
      at++;
    }
    return 0;
  }

  boolean skipIf(char token) {
    boolean present = peek() == token;
    if (present) {
      at++;
    }
    return present;
  }

  void expect(char token) {
    if (!skipIf(token)) {
      throw unexpected("'" + token + "'");
    }
  }

  /**
   * Steps into an object or array, and tells whether it has a member. If not, it has been passed.
   */
  boolean opens(char opening, char closing) {
    expect(opening);
    return !skipIf(closing);
  }

  /** After a member: whether another follows, or else the closing bracket. */
  boolean more(char closing) {
    int next = peek();
    if (next != ',' && next != closing) {
      throw unexpected("',' or '" + closing + "'");
    }
    at++;
    return next == ',';
  }

  void expectEnd() {
    if (peek() != 0 || at < end) {
      throw unexpected("the end of the record");
    }
  }

  /** Steps over exactly these bytes if they come next. */
  boolean skipIf(Token token) {
    boolean present = token.isAt(bytes, at, end);
    if (present) {
      at += token.length;
    }
    return present;
  }

  /** Steps over the string whose opening quote is next. */
  void skipString() {
    byte[] text = bytes;
    int i = at + 1;
    escaped = false;
    while (true) {
      while (i <= end - 8) {
        long word = Words.at(text, i);
        long marks = Words.escapable(word) | (word & Words.HIGH_BITS);
        if (marks != 0) {
          i += Words.firstMarked(marks);
          break;
        }
        i += 8;
      }
      if (i < end && text[i] == '"') {
        at = i + 1;
        return;
      }
      i += characterLength(i);
    }
  }

  private int characterLength(int i) {
    at = i;
    if (i >= end || (bytes[i] >= 0 && bytes[i] < ' ')) {
      throw unexpected("the rest of a string");
    }
    if (bytes[i] == '\\') {
      escaped = true;
      return escapeLength(i);
    }
    int length = bytes[i] > 0 ? 1 : Utf8.sequenceLength(bytes, i, end);
    if (length == 0) {
      throw Utf8.illFormed(i - start);
    }
    return length;
  }

  private int escapeLength(int i) {
    if (i + 1 < end && "\"\\/bfnrt".indexOf(bytes[i + 1]) >= 0) {
      return 2;
    }
    char unit = codeUnit(i);
    if (!Character.isSurrogate(unit)) {
      return 6;
    }
    if (!Character.isHighSurrogate(unit) || !Character.isLowSurrogate(codeUnit(i + 6))) {
      throw unexpected("both halves of a surrogate pair");
    }
    return 12;
  }

  private char codeUnit(int i) {
    int unit = i + 6 <= end && bytes[i] == '\\' && bytes[i + 1] == 'u' ? 0 : -1;
    for (int digit = i + 2; unit >= 0 && digit < i + 6; digit++) {
      unit = unit << 4 | Character.digit(bytes[digit], 16);
    }
    if (unit < 0) {
      throw unexpected("a whole escape, such as \\n or \\u00e9");
    }
    return (char) unit;
  }

  /** The content of a string that {@link #skipString} has passed, with its escapes resolved. */
  byte[] unescape(int from, int to) {
    Bytes plain = new Bytes(to - from);
    int i = from;
    while (i < to) {
      int escape = Words.indexOf(bytes, i, to, '\\');
      plain.add(bytes, i, escape);
      if (escape == to) {
        break;
      }
      int length = escapeLength(escape);
      switch (length) {
        case 2 -> plain.add("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(bytes[escape + 1])));
        case 6 -> plain.add(String.valueOf(codeUnit(escape)));
        default -> plain.add(new String(new char[] {codeUnit(escape), codeUnit(escape + 6)}));
      }
      i = escape + length;
    }
    return plain.copy();
  }

  /** Steps over a name in quotes, and gives it. */
  byte[] name() {
    int from = skipName();
    return unescape(from + 1, at - 1);
  }

  /** Steps over a name in quotes, and tells where it began. */
  int skipName() {
    if (peek() != '"') {
      throw unexpected("a name in quotes");
    }
    int from = at;
    skipString();
    return from;
  }

  /** Steps over the number, {@code true}, {@code false} or {@code null} that is next. */
  void skipLiteral(int first) {
    if (first <= '9') {
      skipNumber();
    } else if (!skipIf(first == 'n' ? NULL : first == 't' ? TRUE : FALSE)) {
      throw unexpected("a value");
    }
  }

  private void skipNumber() {
    int i = at < end && bytes[at] == '-' ? at + 1 : at;
    i = i < end && bytes[i] == '0' ? i + 1 : digits(i);
    if (i < end && bytes[i] == '.') {
      i = digits(i + 1);
    }
    if (i < end && (bytes[i] | 0x20) == 'e') {
      i = digits(i + 1 < end && (bytes[i + 1] == '+' || bytes[i + 1] == '-') ? i + 2 : i + 1);
    }
    at = i;
  }

  private int digits(int from) {
    int i = from;
    while (i < end && bytes[i] >= '0' && bytes[i] <= '9') {
      i++;
    }
    if (i == from) {
      String wanted = from == at ? "a value" : "a digit";
      at = from;
      throw unexpected(wanted);
    }
    return i;
  }

  /** Steps over any value that lies inside {@code depth} objects and arrays. */
  void skipValue(int depth) {
    int first = peek();
    if (first == '"') {
      skipString();
    } else if (first == '{' || first == '[') {
      skipMembers(first == '{', depth + 1);
    } else {
      skipLiteral(first);
    }
  }

  private void skipMembers(boolean named, int depth) {
    if (depth > Limits.NESTING) {
      throw new BadRecord(
          Reason.TOO_LARGE, "the record is nested deeper than the limit of " + Limits.NESTING);
    }
    char closing = named ? '}' : ']';
    if (opens(named ? '{' : '[', closing)) {
      do {
        if (named) {
          int _ = skipName();
          expect(':');
        }
        skipValue(depth);
      } while (more(closing));
    }
  }

  /** Whether the object that opens at {@code opening} has this name. The position is kept. */
  boolean hasMember(int opening, Token quotedName, int depth) {
    int resume = at;
    at = opening + 1;
    boolean found = false;
    do {
      peek();
      if (skipIf(quotedName)) {
        found = true;
        break;
      }
      int _ = skipName();
      expect(':');
      skipValue(depth);
    } while (more('}'));
    at = resume;
    return found;
  }

  BadRecord unexpected(String wanted) {
    String found =
        at >= end
            ? "the record ends"
            : bytes[at] >= ' ' && bytes[at] < 127
                ? "there is '" + (char) bytes[at] + "'"
                : "there is byte 0x" + HexFormat.of().toHexDigits(bytes[at]);
    return new BadRecord(
        Reason.MALFORMED,
        "not valid JSON at byte %d: %s where %s should be"
            .formatted(at - start + 1, found, wanted));
  }
}
