package dev.lakehop.streaming.codec;

import static java.nio.charset.StandardCharsets.US_ASCII;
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
 * Reads a JSON object into a row. Records mostly repeat the order of their names, so each name
 * remembers the one that followed it, and the next name is then compared in place of being looked
 * up.
 */
final class ObjectReader {
  private static final int MOST_REMEMBERED_NAMES = 1024;

  /** A name as some record wrote it, quotes included. */
  private static final class Name {
    final byte[] token;
    final int ordinal;
    final boolean exact;
    Name next = this;

    Name(byte[] token, int ordinal, boolean exact) {
      this.token = token;
      this.ordinal = ordinal;
      this.exact = exact;
    }
  }

  private final JsonScanner in;
  private final @Nullable Respelling respelling;
  private final String path;
  private final StructField[] fields;
  private final int depth;
  private final @Nullable ValueReader[] readers;
  private final int[] wanted;
  private final Map<ByteBuffer, Name> names = new HashMap<>();
  private final Name start = new Name("\"\"".getBytes(US_ASCII), -1, true);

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
    in.expect('{');
    int opening = in.at - 1;
    if (!in.skipIf('}')) {
      Name name = start;
      do {
        in.peek();
        int from = in.at;
        if (!in.skipIf(name.next.token)) {
          name.next = lookUp();
        }
        name = name.next;
        ValueReader reader = name.ordinal < 0 ? null : readers[name.ordinal];
        if (reader != null && (name.exact || adopt(name, from, opening))) {
          in.expect(':');
          setIn[name.ordinal] = reader.read(row, name.ordinal) ? object : 0;
        } else {
          in.expect(':');
          in.skipValue(depth);
        }
      } while (in.more('}'));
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

  private Name lookUp() {
    int from = in.at;
    byte[] plain = in.name();
    Name known = names.get(ByteBuffer.wrap(in.bytes, from, in.at - from));
    if (known != null) {
      return known;
    }
    String text = new String(plain, UTF_8);
    int exact = find(name -> name.equals(text));
    int ordinal = exact >= 0 ? exact : find(name -> name.equalsIgnoreCase(text.strip()));
    Name name = new Name(Arrays.copyOfRange(in.bytes, from, in.at), ordinal, exact >= 0);
    if (names.size() == MOST_REMEMBERED_NAMES + fields.length) {
      names.clear();
    }
    names.put(ByteBuffer.wrap(name.token), name);
    return name;
  }

  private int find(Predicate<String> matches) {
    return IntStream.range(0, fields.length)
        .filter(i -> matches.test(fields[i].name()))
        .findFirst()
        .orElse(-1);
  }

  /** Takes a name that differs in case or padding for its column, unless the exact one is there. */
  private boolean adopt(Name name, int from, int opening) {
    byte[] declared = JsonWriter.quoted(fields[name.ordinal].name());
    if (setIn[name.ordinal] == object || in.hasMember(opening, declared, depth)) {
      return false;
    }
    if (respelling != null) {
      respelling.replace(from, in.at).add(declared);
    }
    return true;
  }
}
