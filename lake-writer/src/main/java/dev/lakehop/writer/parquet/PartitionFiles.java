package dev.lakehop.writer.parquet;

import dev.lakehop.writer.change.Arrivals;
import dev.lakehop.writer.change.Ints;
import dev.lakehop.writer.change.Put;
import dev.lakehop.writer.files.Fanout;
import dev.lakehop.writer.files.ParquetFile;
import dev.lakehop.writer.files.ParquetFormat;
import dev.lakehop.writer.files.ParquetSchema;
import dev.lakehop.writer.files.Staging;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** One task's rows for one partition, cut into files by size. */
final class PartitionFiles implements Fanout.Target {

  /** A staged file. */
  record Part(String staged, String folder, long rows) implements Serializable {}

  private final Staging staging;
  private final ParquetSchema files;
  private final String folder;
  private final List<Part> done;
  private int expected;
  private @Nullable ParquetFile writer;
  private String staged = "";
  private long written;

  private PartitionFiles(Staging staging, ParquetSchema files, String folder, List<Part> done) {
    this.staging = staging;
    this.files = files;
    this.folder = folder;
    this.done = done;
  }

  static ParquetSchema schema(Configuration hadoop, StructType columns) {
    return new ParquetSchema(hadoop, ParquetFormat.DEFAULT, new StructType(), columns, Set.of());
  }

  static Iterator<Part> write(Arrivals arrivals, Staging staging, StructType schema)
      throws IOException {
    ParquetSchema files = schema(staging.hadoop(), schema);
    List<Part> done = new ArrayList<>();
    List<PartitionFiles> partitions = new ArrayList<>();
    Ints targets = new Ints();
    while (arrivals.nextHeading()) {
      int folder = arrivals.folder();
      if (folder == partitions.size()) {
        partitions.add(new PartitionFiles(staging, files, arrivals.folders().get(folder), done));
      }
      partitions.get(folder).expected++;
      targets.add(folder);
    }
    Fanout.write(arrivals, schema.size(), targets, partitions);
    return done.iterator();
  }

  /** For a table with no partitions. */
  static Iterator<Part> writeAll(Iterator<InternalRow> changes, Staging staging, StructType schema)
      throws IOException {
    List<Part> done = new ArrayList<>();
    Fanout.writeAll(
        changes,
        schema.size(),
        new PartitionFiles(staging, schema(staging.hadoop(), schema), "", done));
    return done.iterator();
  }

  @Override
  public int rows() {
    return expected;
  }

  @Override
  public void write(Put put) throws IOException {
    if (writer == null) {
      staged = staging.newFile();
      writer = new ParquetFile(files, Map.of(), staging.create(staged));
    }
    writer.write(InternalRow.empty(), put.row());
    written++;
    if (writer.bytes() >= ParquetFormat.DEFAULT.fileBytes()) {
      finish();
    }
  }

  @Override
  public void finish() throws IOException {
    if (writer != null) {
      writer.finish();
      done.add(new Part(staged, folder, written));
      writer = null;
      written = 0;
    }
  }
}
