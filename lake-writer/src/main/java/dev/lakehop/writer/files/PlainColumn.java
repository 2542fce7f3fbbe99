package dev.lakehop.writer.files;

import dev.lakehop.streaming.codec.Kind;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** Hands one nullable top-level value of each row to Parquet's writer of its column. */
final class PlainColumn {
  private final int ordinal;
  private final DataType type;
  private final Kind kind;
  private final PrimitiveTypeName physical;
  private final ColumnWriter out;
  private final byte[] fixed;

  PlainColumn(int ordinal, DataType type, ColumnDescriptor column, ColumnWriteStore columns) {
    this.ordinal = ordinal;
    this.type = type;
    kind = Kind.of(type);
    physical = column.getPrimitiveType().getPrimitiveTypeName();
    out = columns.getColumnWriter(column);
    fixed = new byte[column.getPrimitiveType().getTypeLength()];
  }

  static boolean takes(DataType type) {
    return type instanceof DecimalType decimal
        ? decimal.precision() <= Decimal.MAX_LONG_DIGITS()
        : !Kind.of(type).isNested();
  }

  void write(InternalRow row) {
    if (row.isNullAt(ordinal)) {
      out.writeNull(0, 0);
      return;
    }
    switch (kind) {
      case STRING -> out.write(view(row.getUTF8String(ordinal)), 0, 1);
      case LONG, TIMESTAMP, TIMESTAMP_NTZ -> out.write(row.getLong(ordinal), 0, 1);
      case INT, DATE -> out.write(row.getInt(ordinal), 0, 1);
      case SHORT -> out.write(row.getShort(ordinal), 0, 1);
      case BYTE -> out.write(row.getByte(ordinal), 0, 1);
      case BOOLEAN -> out.write(row.getBoolean(ordinal), 0, 1);
      case FLOAT -> out.write(row.getFloat(ordinal), 0, 1);
      case DOUBLE -> out.write(row.getDouble(ordinal), 0, 1);
      case BINARY -> out.write(Binary.fromReusedByteArray(row.getBinary(ordinal)), 0, 1);
      case DECIMAL -> writeDecimal(row);
      case ARRAY, MAP, STRUCT -> throw new IllegalArgumentException(type.simpleString());
    }
  }

  private static Binary view(UTF8String text) {
    return text.getBaseObject() instanceof byte[] array
        ? Binary.fromReusedByteArray(
            array, (int) (text.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET), text.numBytes())
        : Binary.fromReusedByteArray(text.getBytes());
  }

  private void writeDecimal(InternalRow row) {
    DecimalType decimal = (DecimalType) type;
    long unscaled = row.getDecimal(ordinal, decimal.precision(), decimal.scale()).toUnscaledLong();
    if (physical == PrimitiveTypeName.INT32) {
      out.write((int) unscaled, 0, 1);
    } else if (physical == PrimitiveTypeName.INT64) {
      out.write(unscaled, 0, 1);
    } else {
      for (int i = fixed.length - 1; i >= 0; i--, unscaled >>= Byte.SIZE) {
        fixed[i] = (byte) unscaled;
      }
      out.write(Binary.fromReusedByteArray(fixed), 0, 1);
    }
  }
}
