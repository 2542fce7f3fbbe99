package dev.lakehop.streaming.codec;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads one JSON value of a declared type into a field of a row. */
final class ValueReader {
  private final JsonScanner in;
  private final @Nullable Respelling respelling;
  private final DataType type;
  private final Kind kind;
  private final int depth;
  private final boolean quoted;
  private final ScalarParser parser;
  private final JsonWriter writer;
  private final @Nullable ObjectReader fields;
  private final @Nullable ValueReader elements;
  private final @Nullable ScalarParser keys;

  ValueReader(String path, DataType type, int depth, JsonInput input) {
    in = input.scanner();
    respelling = input.respelling();
    this.type = type;
    this.depth = depth;
    kind = Kind.of(type);
    quoted = !kind.isNumber() && kind != Kind.BOOLEAN;
    parser = new ScalarParser(path, type, input.formats());
    writer = new JsonWriter(type);
    fields =
        type instanceof StructType struct
            ? new ObjectReader(path + ".", struct, ordinal -> true, depth + 1, input)
            : null;
    DataType element =
        type instanceof ArrayType array
            ? array.elementType()
            : type instanceof MapType map ? map.valueType() : null;
    elements = element == null ? null : new ValueReader(path + "[]", element, depth + 1, input);
    keys =
        type instanceof MapType map ? new ScalarParser(path, map.keyType(), input.formats()) : null;
  }

  /** Reads the next value, and tells whether it was one other than null. */
  boolean read(InternalRow row, int ordinal) {
    int first = in.peek();
    int from = in.at;
    boolean standard;
    if (first == '"') {
      standard = readString(row, ordinal) && quoted;
    } else if (first == '{' || first == '[') {
      row.update(ordinal, readNested(first));
      return true;
    } else {
      in.skipLiteral(first);
      if (first == 'n') {
        return false;
      }
      if (first > '9' ? kind != Kind.BOOLEAN : !(kind.isNumber() || kind.isTime())) {
        throw parser.refuse(
            in.bytes, from, in.at, first > '9' ? "it is a boolean" : "it is a number");
      }
      standard = parser.parse(in.bytes, from, in.at, row, ordinal) && !quoted;
    }
    if (!standard && respelling != null) {
      writer.write(row, ordinal, respelling.replace(from, in.at));
    }
    return true;
  }

  private boolean readString(InternalRow row, int ordinal) {
    int from = in.at + 1;
    in.skipString();
    if (!in.escaped) {
      return parser.parse(in.bytes, from, in.at - 1, row, ordinal);
    }
    byte[] plain = in.unescape(from, in.at - 1);
    return parser.parse(plain, 0, plain.length, row, ordinal);
  }

  private Object readNested(int first) {
    if (first == '{' && fields != null) {
      InternalRow struct = new GenericInternalRow(((StructType) type).size());
      fields.read(struct);
      return struct;
    }
    if (first == '{' && keys != null && elements != null) {
      return readMap(keys, elements);
    }
    if (first == '[' && kind == Kind.ARRAY && elements != null) {
      return readArray(elements);
    }
    int from = in.at;
    in.skipValue(depth);
    throw parser.refuse(in.bytes, from, in.at, first == '{' ? "it is an object" : "it is an array");
  }

  private ArrayData readArray(ValueReader element) {
    List<@Nullable Object> values = new ArrayList<>();
    Object[] cell = new Object[1];
    InternalRow holder = new GenericInternalRow(cell);
    if (in.opens('[', ']')) {
      do {
        values.add(element.read(holder, 0) ? cell[0] : null);
      } while (in.more(']'));
    }
    return new GenericArrayData(values.toArray());
  }

  private MapData readMap(ScalarParser key, ValueReader value) {
    Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
    Object[] cells = new Object[2];
    InternalRow holder = new GenericInternalRow(cells);
    if (in.opens('{', '}')) {
      do {
        byte[] name = in.name();
        key.parse(name, 0, name.length, holder, 0);
        in.expect(':');
        entries.put(cells[0], value.read(holder, 1) ? cells[1] : null);
      } while (in.more('}'));
    }
    return new ArrayBasedMapData(
        new GenericArrayData(entries.keySet().toArray()),
        new GenericArrayData(entries.values().toArray()));
  }
}
