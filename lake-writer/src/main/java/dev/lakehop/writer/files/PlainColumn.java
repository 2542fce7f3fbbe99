package dev.lakehop.writer.files;

import com.google.common.primitives.Longs;
import dev.lakehop.streaming.codec.Kind;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.internal.column.columnindex.BinaryTruncator;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Gathers a page of one top-level column's values, as Parquet's plain encoding spells them.
 * Parquet's own writer encodes each value as it comes, and so has every column's dictionary in the
 * cache by turns.
 */
final class PlainColumn {
  private final int ordinal;
  private final DataType type;
  private final Kind kind;
  private final PrimitiveType physical;
  private final ColumnPages pages;
  private final Values values = new Values();
  private final BitSet nulls = new BitSet();
  private Statistics<?> statistics;
  private int rows;
  private long least = Long.MAX_VALUE;
  private long most = Long.MIN_VALUE;

  PlainColumn(int ordinal, DataType type, ColumnDescriptor column, ColumnPages pages) {
    this.ordinal = ordinal;
    this.type = type;
    this.pages = pages;
    kind = Kind.of(type);
    physical = column.getPrimitiveType();
    statistics = Statistics.createStats(physical);
  }

  static boolean takes(DataType type) {
    return type instanceof DecimalType decimal
        ? decimal.precision() <= Decimal.MAX_LONG_DIGITS()
        : !Kind.of(type).isNested();
  }

  void write(InternalRow row) throws IOException {
    if (row.isNullAt(ordinal)) {
      nulls.set(rows);
    } else {
      add(row);
    }
    if (pages.isFull(++rows, values)) {
      endPage();
    }
  }

  private void add(InternalRow row) {
    switch (kind) {
      case STRING, BINARY -> addBytes(row);
      case LONG, TIMESTAMP, TIMESTAMP_NTZ -> addWhole(row.getLong(ordinal));
      case INT, DATE -> addWhole(row.getInt(ordinal));
      case SHORT -> addWhole(row.getShort(ordinal));
      case BYTE -> addWhole(row.getByte(ordinal));
      case BOOLEAN -> addWhole(row.getBoolean(ordinal) ? 1 : 0);
      // Only the unsafe rows have decimals, and hold these unscaled.
      case DECIMAL -> addWhole(((UnsafeRow) row).getLong(ordinal));
      case FLOAT -> {
        statistics.updateStats(row.getFloat(ordinal));
        values.add(Float.floatToIntBits(row.getFloat(ordinal)), Float.BYTES);
      }
      case DOUBLE -> {
        statistics.updateStats(row.getDouble(ordinal));
        values.add(Double.doubleToLongBits(row.getDouble(ordinal)), Double.BYTES);
      }
      case ARRAY, MAP, STRUCT -> throw new IllegalArgumentException(type.simpleString());
    }
  }

  private void addBytes(InternalRow row) {
    if (row instanceof UnsafeRow unsafe) {
      long offsetAndSize = unsafe.getLong(ordinal);
      values.add(
          unsafe.getBaseObject(),
          unsafe.getBaseOffset() + (offsetAndSize >> Integer.SIZE),
          (int) offsetAndSize);
    } else {
      UTF8String text = row.getUTF8String(ordinal);
      values.add(text.getBaseObject(), text.getBaseOffset(), text.numBytes());
    }
  }

  private void addWhole(long value) {
    least = Math.min(least, value);
    most = Math.max(most, value);
    switch (physical.getPrimitiveTypeName()) {
      case INT64 -> values.add(value, Long.BYTES);
      case FIXED_LEN_BYTE_ARRAY -> values.add(highestFirst(value), physical.getTypeLength());
      default -> values.add(value, Integer.BYTES);
    }
  }

  private long highestFirst(long value) {
    return Long.reverseBytes(value << (Long.SIZE - Byte.SIZE * physical.getTypeLength()));
  }

  /** About how much it has taken so far. */
  long bytes() {
    return values.bytes() + pages.bytes();
  }

  void finish() throws IOException {
    if (rows > 0) {
      endPage();
    }
    pages.finish();
  }

  private void endPage() throws IOException {
    if (least <= most) {
      note(least);
      note(most);
    } else if (physical.getPrimitiveTypeName() == PrimitiveTypeName.BINARY) {
      values.extremes().forEach(this::note);
    }
    statistics.incrementNumNulls(rows - values.size());
    pages.write(rows, nulls, values, statistics);
    statistics = Statistics.createStats(physical);
    values.truncate(0);
    nulls.clear();
    rows = 0;
    least = Long.MAX_VALUE;
    most = Long.MIN_VALUE;
  }

  /** A file holds its statistics until it ends, so short bounds stand in for a long value. */
  private void note(byte[] bytes) {
    Binary value = Binary.fromConstantByteArray(bytes);
    BinaryTruncator cut = BinaryTruncator.getTruncator(physical);
    for (Binary bound :
        List.of(
            cut.truncateMin(value, ParquetFile.LONGEST_STATISTIC),
            cut.truncateMax(value, ParquetFile.LONGEST_STATISTIC))) {
      statistics.updateStats(Binary.fromConstantByteArray(bound.getBytes()));
    }
  }

  private void note(long value) {
    switch (physical.getPrimitiveTypeName()) {
      case INT64 -> statistics.updateStats(value);
      case INT32 -> statistics.updateStats((int) value);
      case BOOLEAN -> statistics.updateStats(value != 0);
      default ->
          statistics.updateStats(
              Binary.fromConstantByteArray(
                  Longs.toByteArray(value),
                  Long.BYTES - physical.getTypeLength(),
                  physical.getTypeLength()));
    }
  }
}
