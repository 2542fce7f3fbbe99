package dev.lakehop.lake.table;

import com.google.common.collect.AbstractIterator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetInputFormat;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * The rows of a {@link TableFile}, through Spark's vectorized reader. Each is valid until the next
 * call of {@code hasNext}.
 */
public final class ParquetRows extends AbstractIterator<InternalRow> implements AutoCloseable {
  private static final int ROWS_AT_ONCE = 1024;

  private static final ParquetToSparkSchemaConverter TYPES =
      new ParquetToSparkSchemaConverter(false, true, true, true, false, false);

  private final JobConf settings;
  private final Iterator<Path> parts;
  private final UnaryOperator<StructType> choice;
  private final List<KeptTexts> texts = new ArrayList<>();
  private StructType columns = new StructType();
  private Iterator<BlockMetaData> rowGroups = Collections.emptyIterator();
  private @Nullable VectorizedParquetRecordReader open;
  private Consumer<ColumnarBatch> preview = batch -> {};
  private Iterator<InternalRow> batch = Collections.emptyIterator();
  private long leftInGroup;

  /**
   * @param wanted any of {@link TableColumns#inFiles}, typed as in the commit that wrote the file.
   *     Columns that the file lacks are null.
   */
  public ParquetRows(Configuration hadoop, TableFile file, StructType wanted) {
    this(hadoop, file, written -> wanted);
  }

  /** With the columns chosen once those of the file are known. */
  public ParquetRows(Configuration hadoop, TableFile file, UnaryOperator<StructType> choice) {
    this.choice = choice;
    parts = file.parquet().iterator();
    settings = TableFile.readable(hadoop);
    settings.set(ParquetInputFormat.READ_SUPPORT_CLASS, ParquetReadSupport.class.getName());
    settings.setBoolean(ParquetInputFormat.PAGE_VERIFY_CHECKSUM_ENABLED, true);

    settings.setBoolean(SQLConf.CASE_SENSITIVE().key(), true);
    settings.setBoolean(SQLConf.PARQUET_BINARY_AS_STRING().key(), false);
    settings.setBoolean(SQLConf.PARQUET_INT96_AS_TIMESTAMP().key(), true);
    settings.setBoolean(SQLConf.PARQUET_INFER_TIMESTAMP_NTZ_ENABLED().key(), true);
    settings.setBoolean(SQLConf.LEGACY_PARQUET_NANOS_AS_LONG().key(), false);
  }

  /** The columns that were chosen, once there is a row. */
  public StructType columns() {
    return columns;
  }

  /** Shows the record keys of the coming rows, many at a time, before those are given. */
  public void preview(int keyOrdinal, Consumer<List<UTF8String>> keys) {
    preview =
        batch -> {
          List<UTF8String> coming = new ArrayList<>(batch.numRows());
          for (int i = 0; i < batch.numRows(); i++) {
            coming.add(batch.column(keyOrdinal).getUTF8String(i));
          }
          keys.accept(coming);
        };
  }

  @Override
  protected InternalRow computeNext() {
    return batch.hasNext() || nextBatch() ? batch.next() : endOfData();
  }

  private boolean nextBatch() {
    try {
      while (open == null || !open.nextKeyValue()) {
        close();
        if (!parts.hasNext()) {
          return false;
        }
        start(parts.next());
      }
      take(open.resultBatch());
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private void take(ColumnarBatch rows) {
    // A batch lies within one row group, and each of those has dictionaries of its own.
    while (leftInGroup == 0) {
      leftInGroup = rowGroups.next().getRowCount();
      texts.clear();
      IntStream.range(0, rows.numCols())
          .filter(i -> rows.column(i).dataType().equals(DataTypes.StringType))
          .forEach(i -> texts.add(new KeptTexts((WritableColumnVector) rows.column(i))));
    }
    leftInGroup -= rows.numRows();
    texts.forEach(column -> column.serve(rows.numRows()));
    preview.accept(rows);
    batch = rows.rowIterator();
  }

  private void start(Path part) throws IOException, InterruptedException {
    ParquetMetadata footer;
    try (ParquetFileReader file =
        ParquetFileReader.open(
            HadoopInputFile.fromPath(part, settings),
            HadoopReadOptions.builder(settings).build())) {
      footer = file.getFooter();
    }
    rowGroups = footer.getBlocks().iterator();
    columns = choice.apply(TYPES.convert(footer.getFileMetaData().getSchema()));
    settings.set(ParquetReadSupport.SPARK_ROW_REQUESTED_SCHEMA(), columns.json());
    VectorizedParquetRecordReader reader = new VectorizedParquetRecordReader(false, ROWS_AT_ONCE);
    open = reader;
    reader.initialize(
        new FileSplit(part, 0, Long.MAX_VALUE, new String[0]),
        new TaskAttemptContextImpl(settings, new TaskAttemptID()),
        Option.apply(footer));
    reader.enableReturningBatches();
  }

  @Override
  public void close() {
    try (VectorizedParquetRecordReader last = open) {
      open = null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
