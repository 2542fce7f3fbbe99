package dev.lakehop.writer.files;

import com.google.common.io.CountingOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/** Writes Spark's rows to a stream as a Parquet file. */
public final class ParquetFile implements RowFile {
  static final int LONGEST_STATISTIC = 256;
  private static final int BYTES_BETWEEN_CHECKS = 16 << 10;

  private final ParquetSchema schema;
  private final Map<Integer, Optional<String>> constants;
  private final CountingOutputStream out;
  private final ParquetFileWriter file;
  private @Nullable RowGroup group;
  private long buffered;
  private int unchecked;

  /**
   * @param constants by their ordinals, the leading columns that are the same in every row
   */
  public ParquetFile(
      ParquetSchema schema, Map<Integer, Optional<String>> constants, OutputStream out)
      throws IOException {
    this.schema = schema;
    this.constants = constants;
    this.out = new CountingOutputStream(out);
    file =
        new ParquetFileWriter(
            new OpenFile(this.out),
            schema.message,
            ParquetFileWriter.Mode.CREATE,
            schema.format.rowGroupBytes(),
            0,
            schema.properties.getColumnIndexTruncateLength(),
            LONGEST_STATISTIC,
            true);
    file.start();
  }

  @Override
  public void write(InternalRow leading, UnsafeRow row) throws IOException {
    if (group == null) {
      group = new RowGroup(schema, constants);
    }
    group.write(leading, row);
    unchecked += row.getSizeInBytes();
    if (unchecked >= BYTES_BETWEEN_CHECKS) {
      unchecked = 0;
      buffered = group.bytes();
      if (buffered >= schema.format.rowGroupBytes()) {
        endGroup();
      }
    }
  }

  /** About how large the file is so far. */
  public long bytes() {
    return out.getCount() + buffered;
  }

  private void endGroup() throws IOException {
    if (group != null) {
      group.writeTo(file);
      group = null;
      buffered = 0;
    }
  }

  @Override
  public long finish() throws IOException {
    endGroup();
    file.end(schema.footer);
    return out.getCount();
  }

  private static final class OpenFile implements OutputFile {
    private final CountingOutputStream out;

    OpenFile(CountingOutputStream out) {
      this.out = out;
    }

    @Override
    public PositionOutputStream create(long blockSizeHint) {
      return new DelegatingPositionOutputStream(out) {
        @Override
        public long getPos() {
          return out.getCount();
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSizeHint) {
      return create(blockSizeHint);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
