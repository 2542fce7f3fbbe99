package dev.lakehop.writer.parquet;

import static java.util.Objects.requireNonNull;

import dev.lakehop.streaming.stage.Batch;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.streaming.topic.TopicRange;
import dev.lakehop.writer.change.Exchange;
import dev.lakehop.writer.design.Evolution;
import dev.lakehop.writer.design.Head;
import dev.lakehop.writer.files.Fanout;
import dev.lakehop.writer.files.Io;
import dev.lakehop.writer.files.ParquetFile;
import dev.lakehop.writer.files.Staging;
import dev.lakehop.writer.files.TaskSettings;
import dev.lakehop.writer.publish.Formats;
import dev.lakehop.writer.publish.LakeTable;
import dev.lakehop.writer.publish.Publication;
import dev.lakehop.writer.publish.Publisher;
import dev.lakehop.writer.publish.TableFolder;
import dev.lakehop.writer.publish.Versions;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A folder of Parquet files, in which a file appears only when it is whole and counts. */
public final class ParquetTable implements LakeTable {
  private static final int FORMAT = 1;
  private static final long ENOUGH_RECORDS = 1_000_000;
  private static final long RECORDS_PER_TASK = 200_000;
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

  /**
   * What the table holds.
   *
   * @param files how many there are. They are numbered from 0 across all partitions.
   */
  record Contents(int format, Head head, long files, long rows) {}

  private final StageContext context;
  private final TableFolder folder;
  private final Publisher publisher;
  private final TaskSettings tasks;
  private @Nullable Contents contents;
  private long lastWritten = System.nanoTime() - LONGEST_WAIT.toNanos();

  public ParquetTable(StageContext context, TableFolder folder, Publisher publisher) {
    this.context = context;
    this.folder = folder;
    this.publisher = publisher;
    tasks = new TaskSettings(context, folder.location());
    contents = contents(folder).orElse(null);
  }

  private static Versions<Contents> versions(TableFolder folder) {
    return new Versions<>(folder, "contents", Contents.class);
  }

  static Optional<Contents> contents(TableFolder folder) {
    Optional<Contents> found = versions(folder).latest();
    found.ifPresent(stored -> Formats.require(stored.format(), FORMAT));
    return found;
  }

  public static Optional<Head> head(TableFolder folder) {
    return contents(folder).map(Contents::head);
  }

  @Override
  public Optional<Head> head() {
    return Optional.ofNullable(contents).map(Contents::head);
  }

  @Override
  public void declare(Head head) {
    if (!head().equals(Optional.of(head))) {
      Publication publication = publisher.begin();
      StructType columns = inFiles(head);
      if (head().filter(old -> Evolution.widens(inFiles(old), columns)).isPresent()) {
        Widening.stage(
            tasks, publication, List.copyOf(PartNames.in(folder).byNumber().values()), columns);
      }
      describe(publication, columns);
      record(publication, head, 0, 0);
      publisher.publish(publication);
    }
  }

  /** Spark takes a table's columns from this file if it is there, and else from any one file. */
  private void describe(Publication publication, StructType columns) {
    ByteArrayOutputStream empty = new ByteArrayOutputStream();
    Io.run(() ->
        new ParquetFile(PartitionFiles.schema(folder.hadoop(), columns), Map.of(), empty).finish());
    publication.addRecord(ParquetFileWriter.PARQUET_COMMON_METADATA_FILE, empty.toByteArray());
  }

  private static StructType inFiles(Head head) {
    return DataTypes.createStructType(
        Stream.of(head.columns().stored().fields())
            .filter(field -> !head.layout().partitionColumns().contains(field.name()))
            .toList());
  }

  private void record(Publication publication, Head head, long files, long rows) {
    if (!contents(folder)
        .map(stored -> stored.head().position())
        .equals(head().map(Head::position))) {
      throw folder.notAsLeft();
    }
    Contents old = contents == null ? new Contents(FORMAT, head, 0, 0) : contents;
    Contents next = new Contents(FORMAT, head, old.files() + files, old.rows() + rows);
    versions(folder).replace(publication, next);
    contents = next;
  }

  @Override
  public boolean prefersToWait(long records) {
    return !context.stage().settings().lines().containsKey("every")
        && records < ENOUGH_RECORDS
        && System.nanoTime() - lastWritten < LONGEST_WAIT.toNanos();
  }

  @Override
  public long stage(
      Publication publication, Batch batch, TopicRange range, JavaRDD<InternalRow> changes) {
    Contents before = requireNonNull(contents);
    Staging staging = tasks.staging(publication.folder());
    StructType schema = inFiles(before.head());
    int shards = (int) Math.min(batch.tasks(), 1 + range.size() / RECORDS_PER_TASK);
    List<PartitionFiles.Part> parts =
        Fanout.isNeedless(before.head(), range, batch.tasks())
            ? changes.mapPartitions(all -> PartitionFiles.writeAll(all, staging, schema)).collect()
            : Exchange.collect(
                changes,
                shards,
                false,
                all -> all.flatMap(arrivals -> PartitionFiles.write(arrivals, staging, schema)));
    long files = 0;
    long rows = 0;
    for (PartitionFiles.Part part : parts) {
      publication.addFile(part.staged(), PartNames.path(part.folder(), before.files() + files++));
      rows += part.rows();
    }
    record(publication, before.head().at(range.end()), files, rows);
    if (rows > 0) {
      lastWritten = System.nanoTime();
    }
    return rows;
  }
}
