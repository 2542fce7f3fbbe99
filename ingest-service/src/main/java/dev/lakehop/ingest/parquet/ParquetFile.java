package dev.lakehop.ingest.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.lakehop.ingest.content.Content;
import dev.lakehop.ingest.content.Stamp;
import dev.lakehop.ingest.tree.FileTree;
import dev.lakehop.ingest.tree.LocalTree;
import dev.lakehop.ingest.tree.Sighting;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.format.Provenance;
import dev.lakehop.streaming.format.RecordReader;
import dev.lakehop.streaming.format.Rules;
import dev.lakehop.streaming.format.TypedReader;
import dev.lakehop.streaming.stage.Failures;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetInputFormat;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** The rows of a Parquet file as JSON objects, by way of Spark's vectorised reader. */
public final class ParquetFile implements AutoCloseable {
  private static final int MOST_FOOTER_BYTES = 64 << 20;
  private static final int MOST_ROWS_AT_ONCE = 4096;
  private static final long MOST_BYTES_AT_ONCE = 16 << 20;

  /** The file is not Parquet, or not whole. */
  public static final class Damaged extends Exception {
    Damaged(String why, @Nullable Throwable cause) {
      super(why, cause);
    }
  }

  private final ParquetColumns columns;
  private final long rows;
  private final VectorizedParquetRecordReader reader;
  private @Nullable Path copy;
  private @Nullable ColumnarBatch batch;
  private InternalRow row = InternalRow.empty();

  /** The next row, counted from the start of the batch at hand. It may lie in a later one. */
  private long next;

  /**
   * Opens the file at a row.
   *
   * @throws BadRecord if its columns cannot give the declared ones
   */
  public ParquetFile(Content content, Stamp stamp, FileTree tree, Rules rules, long firstRow)
      throws Damaged {
    boolean opened = false;
    try {
      Optional<org.apache.hadoop.fs.Path> path =
          stamp.seekable() ? tree.forHadoop(content.seen().path()) : Optional.empty();
      ParquetMetadata footer = path.isPresent() ? footer(content) : unpack(content, stamp, rules);
      columns = new ParquetColumns(footer.getFileMetaData().getSchema(), rules.shape().columns());
      rows = rows(footer);
      List<BlockMetaData> groups =
          footer.getBlocks().stream().filter(group -> group.getRowCount() > 0).toList();
      for (next = firstRow;
          !groups.isEmpty() && next >= groups.get(0).getRowCount();
          groups = groups.subList(1, groups.size())) {
        next -= groups.get(0).getRowCount();
      }
      reader =
          open(
              path.orElseGet(() -> new org.apache.hadoop.fs.Path(requireNonNull(copy).toUri())),
              new ParquetMetadata(footer.getFileMetaData(), groups),
              tree.hadoop());
      opened = true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      if (!opened) {
        deleteCopy();
      }
    }
  }

  /** How many rows a file has, or -1 if it is not whole. */
  public static long rows(Content content) {
    try {
      return rows(footer(content));
    } catch (Damaged e) {
      return -1;
    }
  }

  private static long rows(ParquetMetadata footer) {
    return footer.getBlocks().stream().mapToLong(BlockMetaData::getRowCount).sum();
  }

  public long rows() {
    return rows;
  }

  /** The file's own columns, with the types that its rows are written in. */
  public StructType columns() {
    return columns.written();
  }

  /** What the user should know of the file's columns, or empty. */
  public String remark() {
    return columns.remark();
  }

  private static ParquetMetadata footer(Content content) throws Damaged {
    long end = content.seen().size() - 8;
    ByteBuffer tail =
        ByteBuffer.wrap(end < 4 ? new byte[8] : content.raw(end, end + 8))
            .order(ByteOrder.LITTLE_ENDIAN);
    int length = tail.getInt();
    if (!US_ASCII.decode(tail).toString().equals("PAR1")
        || length <= 0
        || length > Math.min(end, MOST_FOOTER_BYTES)) {
      throw new Damaged("it does not end as a Parquet file does", null);
    }
    byte[] footer = content.raw(end - length, end);
    try {
      return new ParquetMetadataConverter()
          .readParquetMetadata(
              new ByteArrayInputStream(footer), ParquetMetadataConverter.NO_FILTER);
    } catch (IOException | RuntimeException e) {
      throw new Damaged("its Parquet footer cannot be read", e);
    }
  }

  /** Parquet is read out of order, so a file that is packed as a whole needs a plain copy. */
  private ParquetMetadata unpack(Content content, Stamp stamp, Rules rules)
      throws IOException, Damaged {
    Path plain = Files.createTempFile("lakehop-", ".parquet");
    copy = plain;
    byte[] chunk = new byte[64 << 10];
    try (InputStream in = content.stream(stamp);
        OutputStream out = Files.newOutputStream(plain)) {
      for (int length = read(in, chunk); length >= 0; length = read(in, chunk)) {
        out.write(chunk, 0, length);
      }
    }
    Sighting seen = new Sighting(plain.getFileName().toString(), Files.size(plain), 0, "");
    try (Content unpacked =
        new Content(new LocalTree(String.valueOf(plain.getParent()), ""), seen, rules)) {
      return footer(unpacked);
    }
  }

  private static int read(InputStream packed, byte[] chunk) throws Damaged {
    try {
      return packed.read(chunk);
    } catch (IOException e) {
      throw new Damaged("it cannot be unpacked to its end", e);
    }
  }

  private VectorizedParquetRecordReader open(
      org.apache.hadoop.fs.Path path, ParquetMetadata footer, Configuration hadoop)
      throws IOException, Damaged {
    Configuration settings = new Configuration(hadoop);
    settings.set(ParquetInputFormat.READ_SUPPORT_CLASS, ParquetReadSupport.class.getName());
    settings.setBoolean(ParquetInputFormat.PAGE_VERIFY_CHECKSUM_ENABLED, true);
    settings.set(ParquetReadSupport.SPARK_ROW_REQUESTED_SCHEMA(), columns.read().json());
    settings.setBoolean(SQLConf.CASE_SENSITIVE().key(), true);
    settings.setBoolean(SQLConf.PARQUET_BINARY_AS_STRING().key(), false);
    settings.setBoolean(SQLConf.PARQUET_INT96_AS_TIMESTAMP().key(), true);
    settings.setBoolean(SQLConf.PARQUET_INFER_TIMESTAMP_NTZ_ENABLED().key(), true);
    settings.setBoolean(SQLConf.LEGACY_PARQUET_NANOS_AS_LONG().key(), true);
    Map<String, String> notes = footer.getFileMetaData().getKeyValueMetaData();
    var days = DataSourceUtils.datetimeRebaseSpec(notes::get, "CORRECTED");
    var stamps = DataSourceUtils.int96RebaseSpec(notes::get, "CORRECTED");
    long widest =
        footer.getBlocks().stream()
            .mapToLong(group -> group.getTotalByteSize() / group.getRowCount())
            .max()
            .orElse(0);
    VectorizedParquetRecordReader opened =
        new VectorizedParquetRecordReader(
            null,
            days.mode().toString(),
            days.timeZone(),
            stamps.mode().toString(),
            stamps.timeZone(),
            false,
            (int) Math.min(MOST_ROWS_AT_ONCE, 1 + MOST_BYTES_AT_ONCE / (widest + 1)));
    try {
      opened.initialize(
          new FileSplit(path, 0, Long.MAX_VALUE, new String[0]),
          new TaskAttemptContextImpl(settings, new TaskAttemptID()),
          Option.apply(footer));
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (RuntimeException e) {
      throw damage(e);
    }
    return opened;
  }

  /** What checks the object that {@link #next} has just written. */
  public RecordReader reader(Rules rules) {
    return columns
        .typed()
        .<RecordReader>map(typed -> new TypedReader(typed, rules.shape().key(), () -> row))
        .orElseGet(() -> rules.reader(Provenance.UTF8));
  }

  /** Writes the next row, and tells whether there was one. */
  public boolean next(Bytes out) throws Damaged {
    while (batch == null || next >= batch.numRows()) {
      next -= batch == null ? 0 : batch.numRows();
      if (!nextBatch()) {
        return false;
      }
    }
    row = batch.getRow((int) next++);
    columns.write(row, out);
    return true;
  }

  private boolean nextBatch() throws Damaged {
    try {
      batch = reader.resultBatch();
      return reader.nextBatch();
    } catch (IOException | RuntimeException e) {
      throw damage(e);
    }
  }

  private static Damaged damage(Exception failure) {
    if (isFaultOfStorage(failure)) {
      throw new LakehopException(
          "cannot read a Parquet file: " + Failures.describe(failure), failure);
    }
    return new Damaged(Failures.describe(failure), failure);
  }

  /** Parquet reports bad pages and a failing disk alike, so only the thrower tells them apart. */
  private static boolean isFaultOfStorage(Throwable failure) {
    return ExceptionUtils.getThrowableList(failure).stream()
        .filter(cause -> !(cause instanceof EOFException))
        .flatMap(cause -> Stream.of(cause.getStackTrace()))
        .anyMatch(frame -> frame.getClassName().startsWith("org.apache.hadoop.fs."));
  }

  private void deleteCopy() {
    if (copy != null) {
      FileUtils.deleteQuietly(copy.toFile());
    }
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(reader);
    deleteCopy();
  }
}
