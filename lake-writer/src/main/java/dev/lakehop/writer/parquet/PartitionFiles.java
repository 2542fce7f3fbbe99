package dev.lakehop.writer.parquet;

import dev.lakehop.writer.change.Arrivals;
import dev.lakehop.writer.change.Ints;
import dev.lakehop.writer.files.Fanout;
import dev.lakehop.writer.files.ParquetFormat;
import dev.lakehop.writer.files.Staging;
import dev.lakehop.writer.files.StreamFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** One task's rows for one partition, cut into files by size. */
final class PartitionFiles implements Fanout.Target {
  private static final int ROWS_BETWEEN_CHECKS = 256;

  /** A staged file. */
  record Part(String staged, String folder, long rows) implements Serializable {}

  private final Staging staging;
  private final ParquetFormat.Writers writers;
  private final String folder;
  private final List<Part> done;
  private int expected;
  private @Nullable ParquetWriter<InternalRow> writer;
  private String staged = "";
  private long written;

  private PartitionFiles(
      Staging staging, ParquetFormat.Writers writers, String folder, List<Part> done) {
    this.staging = staging;
    this.writers = writers;
    this.folder = folder;
    this.done = done;
  }

  static Iterator<Part> write(Arrivals arrivals, Staging staging, StructType schema)
      throws IOException {
    ParquetFormat.Writers writers =
        ParquetFormat.DEFAULT.writers(staging.hadoop(), schema, Set.of());
    List<Part> done = new ArrayList<>();
    List<PartitionFiles> partitions = new ArrayList<>();
    Ints targets = new Ints();
    while (arrivals.nextHeading()) {
      int folder = arrivals.folder();
      if (folder == partitions.size()) {
        partitions.add(new PartitionFiles(staging, writers, arrivals.folders().get(folder), done));
      }
      partitions.get(folder).expected++;
      targets.add(folder);
    }
    Fanout.write(arrivals, schema.size(), targets, partitions);
    return done.iterator();
  }

  @Override
  public int rows() {
    return expected;
  }

  @Override
  public void write(UnsafeRow row, int put) throws IOException {
    if (writer == null) {
      staged = staging.newFile();
      writer = writers.open(new StreamFile(staging.create(staged)));
    }
    writer.write(row);
    if (++written % ROWS_BETWEEN_CHECKS == 0
        && writer.getDataSize() >= ParquetFormat.DEFAULT.fileBytes()) {
      finish();
    }
  }

  @Override
  public void finish() throws IOException {
    if (writer != null) {
      writer.close();
      done.add(new Part(staged, folder, written));
      writer = null;
      written = 0;
    }
  }
}
