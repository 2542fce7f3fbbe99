package dev.lakehop.writer.hudi;

import dev.lakehop.writer.files.ParquetFormat;
import dev.lakehop.writer.files.StreamFile;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.spark.sql.catalyst.InternalRow;

/** Parquet rows to a stream: a base file, or the content of a log block. */
final class BaseFile implements RowFile {
  private final StreamFile file;
  private final ParquetWriter<InternalRow> parquet;

  BaseFile(ParquetFormat.Writers writers, OutputStream out) {
    file = new StreamFile(out);
    parquet = writers.open(file);
  }

  @Override
  public void write(InternalRow row) throws IOException {
    parquet.write(row);
  }

  long bytesSoFar() {
    return parquet.getDataSize();
  }

  @Override
  public long finish() throws IOException {
    parquet.close();
    return file.bytes();
  }
}
