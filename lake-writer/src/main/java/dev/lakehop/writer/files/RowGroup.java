package dev.lakehop.writer.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.streaming.spark.Seqs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.ProjectingInternalRow;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * One row group in the making. Plain values go straight to Parquet's column writers, and a constant
 * column is a single run. Spark's general writer, which is half as fast, takes all else.
 */
final class RowGroup {
  private final ParquetSchema schema;
  private final Map<Integer, Optional<String>> constants;
  private final ColumnChunkPageWriteStore pages;
  private final ColumnWriteStore columns;
  private final PlainColumn[] leadingColumns;
  private final PlainColumn[] plainColumns;
  private final @Nullable General general;
  private int rows;

  private record General(
      ParquetWriteSupport spark, ProjectingInternalRow view, RecordConsumer out) {}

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
    List<Type> varying =
        IntStream.range(0, message.getFieldCount())
            .filter(i -> !constants.containsKey(i))
            .mapToObj(message::getType)
            .toList();
    columns =
        schema.properties.newColumnWriteStore(new MessageType(message.getName(), varying), pages);
    int leading = message.getFieldCount() - schema.rows.size();
    leadingColumns =
        IntStream.range(0, leading)
            .filter(i -> !constants.containsKey(i))
            .mapToObj(i -> new PlainColumn(i, DataTypes.StringType, descriptor(i), columns))
            .toArray(PlainColumn[]::new);
    List<PlainColumn> plain = new ArrayList<>();
    List<Integer> others = new ArrayList<>();
    for (int i = 0; i < schema.rows.size(); i++) {
      DataType type = schema.rows.apply(i).dataType();
      if (PlainColumn.takes(type)) {
        plain.add(new PlainColumn(i, type, descriptor(leading + i), columns));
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

  private General general(List<Integer> ordinals) {
    List<StructField> fields = ordinals.stream().map(i -> schema.rows.apply(i.intValue())).toList();
    ParquetSchema.SparkWriter spark = schema.sparkWriter(fields);
    RecordConsumer out =
        new ColumnIOFactory().getColumnIO(spark.context().getSchema()).getRecordWriter(columns);
    spark.support().prepareForWrite(out);
    return new General(
        spark.support(),
        new ProjectingInternalRow(
            DataTypes.createStructType(fields), Seqs.<Object>of(ordinals).toIndexedSeq()),
        out);
  }

  void write(InternalRow leading, InternalRow row) {
    for (PlainColumn column : leadingColumns) {
      column.write(leading);
    }
    for (PlainColumn column : plainColumns) {
      column.write(row);
    }
    if (general == null) {
      columns.endRecord();
    } else {
      general.view().project(row);
      general.spark().write(general.view());
    }
    rows++;
  }

  int rows() {
    return rows;
  }

  long bytes() {
    return columns.getBufferedSize();
  }

  void writeTo(ParquetFileWriter file) throws IOException {
    if (general != null) {
      general.out().flush();
    }
    columns.flush();
    for (Map.Entry<Integer, Optional<String>> constant : constants.entrySet()) {
      writeRun(descriptor(constant.getKey()), constant.getValue());
    }
    file.startBlock(rows);
    pages.flushToFileWriter(file);
    file.endBlock();
    columns.close();
  }

  /** One page: a run of definition levels and, unless they say null, one of dictionary entry 0. */
  @SuppressWarnings("deprecation") // Version 1 pages, which every reader knows, name it so.
  private void writeRun(ColumnDescriptor column, Optional<String> value) throws IOException {
    PageWriter writer = pages.getPageWriter(column);
    Statistics<?> statistics = Statistics.createStats(column.getPrimitiveType());
    BytesInput run = BytesInput.fromUnsignedVarInt(rows << 1);
    BytesInput levels =
        BytesInput.concat(run, BytesInput.from(new byte[] {(byte) (value.isPresent() ? 1 : 0)}));
    BytesInput page = BytesInput.concat(BytesInput.fromInt((int) levels.size()), levels);
    if (value.isEmpty()) {
      statistics.incrementNumNulls(rows);
      writer.writePage(page, rows, rows, statistics, Encoding.RLE, Encoding.RLE, Encoding.PLAIN);
      return;
    }
    byte[] text = value.get().getBytes(UTF_8);
    statistics.updateStats(Binary.fromConstantByteArray(text));
    BytesInput bitWidth = BytesInput.from(new byte[] {0});
    Encoding encoding = Encoding.PLAIN_DICTIONARY;
    writer.writePage(
        BytesInput.concat(page, bitWidth, run),
        rows,
        rows,
        statistics,
        Encoding.RLE,
        Encoding.RLE,
        encoding);
    writer.writeDictionaryPage(
        new DictionaryPage(
            BytesInput.concat(BytesInput.fromInt(text.length), BytesInput.from(text)),
            1,
            encoding));
  }
}
