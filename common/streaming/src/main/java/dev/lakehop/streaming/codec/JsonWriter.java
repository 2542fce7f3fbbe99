package dev.lakehop.streaming.codec;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Writes Spark's values of one type as records spell them. Null fields are left out. */
public final class JsonWriter {
  private final DataType type;
  private final Kind kind;

  /** The fields of a struct, the element of an array, or the key and value of a map. */
  private final JsonWriter[] parts;

  private final byte[][] names;
  private final int[] ordinals;
  private final TimeWriter times = new TimeWriter();
  private final Bytes scratch = new Bytes(0);

  public JsonWriter(DataType type) {
    this(type, IntStream.range(0, type instanceof StructType struct ? struct.size() : 0).toArray());
  }

  /** A writer of a struct that writes just the fields at these ordinals. */
  public JsonWriter(DataType type, int[] ordinals) {
    this.type = type;
    this.ordinals = ordinals.clone();
    kind = Kind.of(type);
    List<StructField> fields =
        IntStream.of(ordinals).mapToObj(i -> ((StructType) type).apply(i)).toList();
    names =
        fields.stream()
            .map(field -> new Bytes(16).add(',').add(quoted(field.name())).add(':').copy())
            .toArray(byte[][]::new);
    Stream<DataType> partTypes =
        type instanceof ArrayType array
            ? Stream.of(array.elementType())
            : type instanceof MapType map
                ? Stream.of(map.keyType(), map.valueType())
                : fields.stream().map(StructField::dataType);
    parts = partTypes.map(JsonWriter::new).toArray(JsonWriter[]::new);
  }

  /** Writes a row of this writer's struct type as an object. */
  public void writeRow(InternalRow row, Bytes out) {
    int start = out.size();
    for (int i = 0; i < ordinals.length; i++) {
      if (!row.isNullAt(ordinals[i])) {
        parts[i].write(row, ordinals[i], out.add(names[i]));
      }
    }
    if (out.size() == start) {
      out.add('{');
    } else {
      // Each name is led by a comma.
      out.array()[start] = '{';
    }
    out.add('}');
  }

  /** Writes one field, which is not null, as a JSON value. */
  public void write(SpecializedGetters row, int ordinal, Bytes out) {
    switch (kind) {
      case STRING -> writeString(row.getUTF8String(ordinal), out);
      case LONG -> out.addNumber(row.getLong(ordinal));
      case INT -> out.addNumber(row.getInt(ordinal));
      case DECIMAL -> writeDecimal(row, ordinal, out);
      case TIMESTAMP -> times.timestamp(row.getLong(ordinal), out.add('"')).add('Z').add('"');
      default -> writeRarer(row, ordinal, out);
    }
  }

  /** Apart from the commonest types, so that the code for those is small enough to be inlined. */
  private void writeRarer(SpecializedGetters row, int ordinal, Bytes out) {
    if (needsQuotes(row, ordinal)) {
      writeText(row, ordinal, out.add('"'));
      out.add('"');
    } else {
      writeText(row, ordinal, out);
    }
  }

  private boolean needsQuotes(SpecializedGetters row, int ordinal) {
    return switch (kind) {
      case DATE, TIMESTAMP_NTZ, BINARY -> true;
      case DOUBLE -> !Double.isFinite(row.getDouble(ordinal));
      case FLOAT -> !Float.isFinite(row.getFloat(ordinal));
      default -> false;
    };
  }

  /** Writes one field, which is not null, as bare text: no quotes round it, and no escapes. */
  public void writeText(SpecializedGetters row, int ordinal, Bytes out) {
    switch (kind) {
      case STRING -> out.add(row.getUTF8String(ordinal));
      case LONG -> out.addNumber(row.getLong(ordinal));
      case INT -> out.addNumber(row.getInt(ordinal));
      case SHORT -> out.addNumber(row.getShort(ordinal));
      case BYTE -> out.addNumber(row.getByte(ordinal));
      case BOOLEAN -> out.add(String.valueOf(row.getBoolean(ordinal)));
      case DOUBLE -> out.add(NumberOutput.toString(row.getDouble(ordinal), true));
      case FLOAT -> out.add(NumberOutput.toString(row.getFloat(ordinal), true));
      case DECIMAL -> writeDecimal(row, ordinal, out);
      case DATE -> times.date(row.getInt(ordinal), out);
      case TIMESTAMP -> times.timestamp(row.getLong(ordinal), out).add('Z');
      case TIMESTAMP_NTZ -> times.timestamp(row.getLong(ordinal), out);
      case BINARY -> out.add(Base64.getEncoder().encode(row.getBinary(ordinal)));
      case STRUCT -> writeRow(row.getStruct(ordinal, ((StructType) type).size()), out);
      case ARRAY -> writeArray(row.getArray(ordinal), out);
      case MAP -> writeMap(row.getMap(ordinal), out);
    }
  }

  private void writeDecimal(SpecializedGetters row, int ordinal, Bytes out) {
    DecimalType decimal = (DecimalType) type;
    int scale = decimal.scale();
    Decimal value = row.getDecimal(ordinal, decimal.precision(), scale);
    if (decimal.precision() > Decimal.MAX_LONG_DIGITS() || value.scale() != scale) {
      out.add(value.toJavaBigDecimal().toPlainString());
      return;
    }
    long unscaled = value.toUnscaledLong();
    if (unscaled < 0) {
      out.add('-');
    }
    long digits = Math.abs(unscaled);
    if (digits < NumberParser.TENS[scale]) {
      out.addDigits(digits, scale + 1);
    } else {
      out.addNumber(digits);
    }
    if (scale > 0) {
      out.insertPoint(scale);
    }
  }

  private void writeArray(ArrayData array, Bytes out) {
    out.add('[');
    for (int i = 0; i < array.numElements(); i++) {
      parts[0].writeOrNull(array, i, i == 0 ? out : out.add(','));
    }
    out.add(']');
  }

  private void writeMap(MapData map, Bytes out) {
    ArrayData keys = map.keyArray();
    ArrayData values = map.valueArray();
    out.add('{');
    for (int i = 0; i < map.numElements(); i++) {
      parts[0].writeText(keys, i, scratch.clear());
      writeString(scratch.view(), i == 0 ? out : out.add(','));
      parts[1].writeOrNull(values, i, out.add(':'));
    }
    out.add('}');
  }

  private void writeOrNull(ArrayData array, int index, Bytes out) {
    if (array.isNullAt(index)) {
      out.add("null");
    } else {
      write(array, index, out);
    }
  }

  /** Writes text as a JSON string. */
  public static void writeString(UTF8String text, Bytes out) {
    if (!out.addIfPlain(text)) {
      writeEscaped(text.getBytes(), out);
    }
  }

  private static void writeEscaped(byte[] text, Bytes out) {
    out.add('"');
    for (int at = 0; at < text.length; at++) {
      int special = Words.firstEscapable(text, at, text.length);
      out.add(text, at, special);
      if (special < text.length) {
        writeEscape(text[special], out);
      }
      at = special;
    }
    out.add('"');
  }

  private static void writeEscape(byte special, Bytes out) {
    int known = "\"\\\b\f\n\r\t".indexOf(special);
    if (known >= 0) {
      out.add('\\').add("\"\\bfnrt".charAt(known));
    } else {
      out.add("\\u00").add(HexFormat.of().toHexDigits(special));
    }
  }

  static byte[] quoted(String text) {
    Bytes out = new Bytes(text.length() + 2);
    writeString(UTF8String.fromString(text), out);
    return out.copy();
  }
}
