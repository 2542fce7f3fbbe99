package dev.lakehop.writer.files;

import com.google.common.collect.ObjectArrays;
import dev.lakehop.streaming.spark.Seqs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.ProjectingInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * One row group in the making. Plain columns are encoded a page at a time, and a constant column is
 * a single run. Spark's general writer takes all else, and the columns that have a Bloom filter.
 */
final class RowGroup {
  private final ParquetSchema schema;
  private final Map<Integer, Optional<String>> constants;
  private final ColumnChunkPageWriteStore pages;

  private final PlainColumn[] leadingColumns;
  private final PlainColumn[] plainColumns;
  private final @Nullable General general;
  private int rows;

  private record General(
      ParquetWriteSupport spark,
      ProjectingInternalRow view,
      RecordConsumer out,
      ColumnWriteStore columns) {}

  RowGroup(ParquetSchema schema, Map<Integer, Optional<String>> constants) {
    this.schema = schema;
    this.constants = constants;
    MessageType message = schema.message;
    pages =
        new ColumnChunkPageWriteStore(
            schema.compressor,
            message,
            schema.properties.getAllocator(),
            schema.properties.getColumnIndexTruncateLength(),
            true);
    int leading = message.getFieldCount() - schema.rows.size();
    leadingColumns =
        IntStream.range(0, leading)
            .filter(i -> !constants.containsKey(i))
            .mapToObj(i -> new PlainColumn(i, DataTypes.StringType, descriptor(i), pagesOf(i)))
            .toArray(PlainColumn[]::new);
    List<PlainColumn> plain = new ArrayList<>();
    List<Integer> others = new ArrayList<>();
    for (int i = 0; i < schema.rows.size(); i++) {
      DataType type = schema.rows.apply(i).dataType();
      if (PlainColumn.takes(type)
          && !schema.properties.isBloomFilterEnabled(descriptor(leading + i))) {
        plain.add(new PlainColumn(i, type, descriptor(leading + i), pagesOf(leading + i)));
      } else {
        others.add(i);
      }
    }
    plainColumns = plain.toArray(PlainColumn[]::new);
    general = others.isEmpty() ? null : general(others);
  }

  private ColumnDescriptor descriptor(int field) {
    return schema.message.getColumnDescription(new String[] {schema.message.getFieldName(field)});
  }

  private ColumnPages pagesOf(int field) {
    return new ColumnPages(
        descriptor(field), schema.properties, pages.getPageWriter(descriptor(field)));
  }

  private General general(List<Integer> ordinals) {
    List<StructField> fields = ordinals.stream().map(i -> schema.rows.apply(i.intValue())).toList();
    ParquetSchema.SparkWriter spark = schema.sparkWriter(fields);
    ColumnWriteStore columns =
        schema.properties.newColumnWriteStore(spark.context().getSchema(), pages, pages);
    RecordConsumer out =
        new ColumnIOFactory().getColumnIO(spark.context().getSchema()).getRecordWriter(columns);
    spark.support().prepareForWrite(out);
    return new General(
        spark.support(),
        new ProjectingInternalRow(
            DataTypes.createStructType(fields), Seqs.<Object>of(ordinals).toIndexedSeq()),
        out,
        columns);
  }

  void write(InternalRow leading, UnsafeRow row) throws IOException {
    for (PlainColumn column : leadingColumns) {
      column.write(leading);
    }
    for (PlainColumn column : plainColumns) {
      column.write(row);
    }
    if (general != null) {
      general.view().project(row);
      general.spark().write(general.view());
    }
    rows++;
  }

  long bytes() {
    long bytes = general == null ? 0 : general.columns().getBufferedSize();
    for (PlainColumn column : leadingColumns) {
      bytes += column.bytes();
    }
    for (PlainColumn column : plainColumns) {
      bytes += column.bytes();
    }
    return bytes;
  }

  void writeTo(ParquetFileWriter file) throws IOException {
    if (general != null) {
      general.out().flush();
      general.columns().flush();
    }
    for (PlainColumn column :
        ObjectArrays.concat(leadingColumns, plainColumns, PlainColumn.class)) {
      column.finish();
    }
    for (Map.Entry<Integer, Optional<String>> constant : constants.entrySet()) {
      pagesOf(constant.getKey()).writeConstant(rows, constant.getValue());
    }
    file.startBlock(rows);
    pages.flushToFileWriter(file);
    file.endBlock();
    if (general != null) {
      general.columns().close();
    }
  }
}
