package dev.lakehop.writer.change;

import com.google.common.primitives.Longs;
import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.codec.Kind;
import java.math.BigInteger;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;

/**
 * Spells {@code order_by} values as bytes that compare, unsigned, as the values do. Null is no
 * bytes, and so the lowest. Remembered deletes are stored in this spelling.
 */
public final class Ordering {
  private final DataType type;
  private final Kind kind;

  public Ordering(DataType type) {
    this.type = type;
    kind = Kind.of(type);
  }

  /** Replaces the content of {@code out}. A table with no such column gives ordinal -1. */
  public void encode(InternalRow row, int ordinal, Bytes out) {
    out.clear();
    if (ordinal < 0 || row.isNullAt(ordinal)) {
      return;
    }
    switch (kind) {
      case LONG, TIMESTAMP, TIMESTAMP_NTZ -> signed(row.getLong(ordinal), out);
      case INT, DATE -> signed(row.getInt(ordinal), out);
      case SHORT -> signed(row.getShort(ordinal), out);
      case BYTE -> signed(row.getByte(ordinal), out);
      case BOOLEAN -> signed(row.getBoolean(ordinal) ? 1 : 0, out);
      case FLOAT -> floating(row.getFloat(ordinal), out);
      case DOUBLE -> floating(row.getDouble(ordinal), out);
      case DECIMAL -> decimal(row, ordinal, out);
      case STRING -> out.add('s').add(row.getUTF8String(ordinal));
      case BINARY -> out.add('b').add(row.getBinary(ordinal));
      case ARRAY, MAP, STRUCT -> throw new IllegalArgumentException(type.simpleString());
    }
  }

  private static void signed(long value, Bytes out) {
    out.addInt((int) (value >>> 32) ^ Integer.MIN_VALUE).addInt((int) value);
  }

  private static void floating(double value, Bytes out) {
    // Adding zero makes -0.0 equal to 0.0, as in SQL.
    long bits = Double.doubleToLongBits(value + 0.0);
    signed(bits < 0 ? bits ^ Long.MAX_VALUE : bits, out);
  }

  private void decimal(InternalRow row, int ordinal, Bytes out) {
    DecimalType decimal = (DecimalType) type;
    BigInteger unscaled =
        row.getDecimal(ordinal, decimal.precision(), decimal.scale())
            .toJavaBigDecimal()
            .setScale(decimal.scale())
            .unscaledValue();
    signed(unscaled.shiftRight(Long.SIZE).longValue(), out);
    out.add(Longs.toByteArray(unscaled.longValue()));
  }
}
