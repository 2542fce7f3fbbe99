package dev.lakehop.streaming.format;

import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.codec.JsonRowReader;
import dev.lakehop.streaming.codec.Words;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Checks a JSON object against the columns, and passes its own bytes on, on one line. */
final class JsonReader implements RecordReader {
  private final JsonRowReader json;
  private final Outgoing out;
  private final Bytes joined = new Bytes(0);

  JsonReader(Rules rules) {
    json = JsonRowReader.respelling(rules.shape().columns(), rules.times());
    out = new Outgoing(rules.shape());
  }

  @Override
  public @Nullable InternalRow read(byte[] bytes, int from, int to) {
    int start = skipSpace(bytes, from, to);
    if (start == to) {
      return null;
    }
    InternalRow row = json.read(bytes, start, to);
    UTF8String value = json.standardSpelling();
    boolean printed = Words.indexOf(bytes, start, to, '\n') < to;
    return out.of(row, printed ? oneLine(value.getBytes()) : value);
  }

  /** Valid JSON has no line break inside a string, so each can go, with the indent after it. */
  private UTF8String oneLine(byte[] text) {
    joined.clear();
    for (int at = 0; at < text.length; ) {
      int end = Words.indexOf(text, at, text.length, '\n');
      joined.add(text, at, text[end - 1] == '\r' ? end - 1 : end);
      at = skipSpace(text, end, text.length);
    }
    return joined.view();
  }

  private static int skipSpace(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && isSpace(bytes[at])) {
      at++;
    }
    return at;
  }

  private static boolean isSpace(byte next) {
    return next == ' ' || next == '\n' || next == '\r' || next == '\t';
  }
}
