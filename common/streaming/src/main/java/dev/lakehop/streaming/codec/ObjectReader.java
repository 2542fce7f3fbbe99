package dev.lakehop.streaming.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Reads a JSON object into a row. Records mostly repeat their layout, so the text between two
 * values is parsed once and remembered as a {@link Lead}, with the lead that came next. From then
 * on it is only compared.
 */
final class ObjectReader {
  private static final int MOST_REMEMBERED_LEADS = 1024;

  /** The text before a value, such as {@code , "region":}, as some record wrote it. */
  private static final class Lead {
    final Token token;
    final int nameFrom;
    final int nameTo;
    final int ordinal;
    final boolean exact;
    final @Nullable ValueReader reader;
    @Nullable Lead next;

    Lead(
        Token token,
        int nameFrom,
        int nameTo,
        int ordinal,
        boolean exact,
        @Nullable ValueReader reader) {
      this.token = token;
      this.nameFrom = nameFrom;
      this.nameTo = nameTo;
      this.ordinal = ordinal;
      this.exact = exact;
      this.reader = reader;
    }
  }

  private final JsonScanner in;
  private final @Nullable Respelling respelling;
  private final String path;
  private final StructField[] fields;
  private final int depth;
  private final @Nullable ValueReader[] readers;
  private final int[] wanted;
  private final Map<ByteBuffer, Lead> leads = new HashMap<>();
  private final Lead start = new Lead(new Token(new byte[0]), 0, 0, -1, true, null);

  /** For each field, the number of the last object that gave it a value. */
  private final long[] setIn;

  private long object;

  ObjectReader(String path, StructType type, IntPredicate needed, int depth, JsonInput input) {
    in = input.scanner();
    respelling = input.respelling();
    this.path = path;
    this.depth = depth;
    fields = type.fields();
    wanted = IntStream.range(0, fields.length).filter(needed).toArray();
    setIn = new long[fields.length];
    readers = new ValueReader[fields.length];
    for (int i : wanted) {
      readers[i] = new ValueReader(path + fields[i].name(), fields[i].dataType(), depth, input);
    }
  }

  void read(InternalRow row) {
    object++;
    in.peek();
    int opening = in.at;
    for (Lead last = start; ; ) {
      int from = in.at;
      Lead lead = last.next;
      if (lead == null || !in.skipIf(lead.token)) {
        boolean more = last == start ? in.opens('{', '}') : in.more('}');
        if (!more) {
          break;
        }
        lead = parseLead(from);
        last.next = lead;
      }
      if (lead.reader != null && (lead.exact || adopt(lead, from, opening))) {
        setIn[lead.ordinal] = lead.reader.read(row, lead.ordinal) ? object : 0;
      } else {
        in.skipValue(depth);
      }
      last = lead;
    }
    for (int i : wanted) {
      if (setIn[i] != object) {
        setAbsent(row, i);
      }
    }
  }

  private void setAbsent(InternalRow row, int ordinal) {
    if (!fields[ordinal].nullable()) {
      throw JsonRowReader.missing(path + fields[ordinal].name());
    }
    row.setNullAt(ordinal);
  }

  /** Reads the name and colon of a lead that began at {@code from}. */
  private Lead parseLead(int from) {
    int nameFrom = in.skipName();
    int nameTo = in.at;
    in.expect(':');
    in.peek();
    Lead known = leads.get(ByteBuffer.wrap(in.bytes, from, in.at - from));
    if (known != null) {
      return known;
    }
    byte[] text = Arrays.copyOfRange(in.bytes, from, in.at);
    String name = new String(in.unescape(nameFrom + 1, nameTo - 1), UTF_8);
    int exact = find(name::equals);
    int ordinal = exact >= 0 ? exact : find(name.strip()::equalsIgnoreCase);
    Lead lead =
        new Lead(
            new Token(text),
            nameFrom - from,
            nameTo - from,
            ordinal,
            exact >= 0,
            ordinal < 0 ? null : readers[ordinal]);
    if (leads.size() == MOST_REMEMBERED_LEADS + fields.length) {
      leads.values().forEach(old -> old.next = null);
      leads.clear();
    }
    leads.put(ByteBuffer.wrap(text), lead);
    return lead;
  }

  private int find(Predicate<String> matches) {
    return IntStream.range(0, fields.length)
        .filter(i -> matches.test(fields[i].name()))
        .findFirst()
        .orElse(-1);
  }

  /** Takes a name that differs in case or padding for its column, unless the exact one is there. */
  private boolean adopt(Lead lead, int from, int opening) {
    byte[] declared = JsonWriter.quoted(fields[lead.ordinal].name());
    if (setIn[lead.ordinal] == object || in.hasMember(opening, new Token(declared), depth)) {
      return false;
    }
    if (respelling != null) {
      respelling.replace(from + lead.nameFrom, from + lead.nameTo).add(declared);
    }
    return true;
  }
}
