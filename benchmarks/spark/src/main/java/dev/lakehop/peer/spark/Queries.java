package dev.lakehop.peer.spark;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.from_json;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.to_json;

import dev.lakehop.pipeline.Aggregate;
import dev.lakehop.pipeline.ColumnType;
import dev.lakehop.pipeline.Export;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.Topic;
import dev.lakehop.pipeline.Write;
import java.io.File;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The plain query for each kind of stage that the benchmark has. */
final class Queries {
  /** A value of the wrong type is an error, as it is in Lakehop, and not a null. */
  private static final Map<String, String> STRICT = Map.of("mode", "FAILFAST");

  /** The columns of the benchmark's aggregates that are not part of the key. */
  private static final String[] MEASURES = {"revenue", "n"};

  /** Upserts go in batches that fit the heap. All else is fastest in one batch, Spark's default. */
  private static final long UPSERT_ROWS = 2_000_000;

  private final SparkSession spark;
  private final HudiOptions hudi;
  private final String broker;
  private final Topic events;
  private final StructType schema;

  /** A socket's task looks each row up in a linked list, so a flood needs many small tasks. */
  private final int socketTasks;

  Queries(SparkSession spark, Pipeline pipeline, HudiOptions hudi) {
    this.spark = spark;
    this.hudi = hudi;
    socketTasks = pipeline.stages().size() == 1 ? 512 : Session.CORES;
    broker = requireNonNull(pipeline.kafka().get("bootstrap.servers"));
    events = pipeline.topics().values().iterator().next();
    schema =
        StructType.fromDDL(
            events.columns().stream()
                .map(column -> column.name() + " " + sql(column.type()))
                .collect(joining(", ")));
  }

  private static String sql(ColumnType type) {
    return type instanceof ColumnType.DecimalOf decimal
        ? "decimal(%d,%d)".formatted(decimal.precision(), decimal.scale())
        : type.toString();
  }

  DataStreamWriter<Row> of(Stage stage) {
    if (stage instanceof Write write) {
      return write(write);
    }
    Dataset<Row> records =
        stage instanceof Ingest ingest
            ? ingest(ingest)
            : stage instanceof Aggregate aggregate ? aggregate(aggregate) : export((Export) stage);
    return records
        .writeStream()
        .format("kafka")
        .outputMode(stage instanceof Aggregate ? "update" : "append")
        .option("kafka.bootstrap.servers", broker)
        .option("topic", stage.outputTopic().orElseThrow())
        .option("kafka.compression.type", "lz4")
        .option("kafka.batch.size", 262_144)
        .option("kafka.linger.ms", 20);
  }

  private Dataset<Row> ingest(Ingest stage) {
    DataStreamReader reader = spark.readStream();
    if (stage.from() instanceof Ingest.Connect socket) {
      return checkedLines(
          reader
              .format("socket")
              .option("host", socket.address().host())
              .option("port", socket.address().port())
              .option("numPartitions", socketTasks)
              .load());
    }
    String folder = ((Ingest.Folder) stage.from()).path().text();
    return switch (stage.format()) {
      case JSON -> checkedLines(reader.text(folder));
      case TEXT -> encoded(reader.text(folder), events.key());
      case CSV ->
          encoded(
              reader.schema(schema).options(STRICT).option("header", true).csv(folder),
              events.key());
      case PARQUET -> encoded(reader.schema(schema).parquet(folder), events.key());
    };
  }

  /** Parses every column, but sends the line as it came, which is faster than writing it anew. */
  private Dataset<Row> checkedLines(Dataset<Row> lines) {
    Column key = from_json(col("value"), schema, STRICT).getField(events.key().get(0));
    return lines.select(key.cast("string").as("key"), col("value"));
  }

  private Dataset<Row> aggregate(Aggregate stage) {
    String sql = ((Aggregate.Sql) stage.query()).text();
    StructType used =
        new StructType(
            Arrays.stream(schema.fields())
                .filter(field -> sql.contains(field.name()))
                .toArray(StructField[]::new));
    Dataset<Row> rows = decoded(used, Map.of());
    stage
        .watermark()
        .map(mark -> rows.withWatermark(mark.column(), mark.delay().toSeconds() + " seconds"))
        .orElse(rows)
        .createOrReplaceTempView(events.name());
    Dataset<Row> result = spark.sql(sql);
    return encoded(result, List.of(result.drop(MEASURES).columns()));
  }

  private DataStreamWriter<Row> write(Write stage) {
    String path = stage.to().path().text();
    if (!(stage.to() instanceof Write.Hudi table)) {
      return decoded(schema, Map.of()).writeStream().format("parquet").option("path", path);
    }
    List<String> key = table.key().orElse(events.key());
    if (key.isEmpty()) {
      // Hudi's fastest way to append, its row writer, takes only a batch DataFrame.
      VoidFunction2<Dataset<Row>, Long> append =
          (batch, id) ->
              batch.write().format("hudi").options(hudi.append(table)).mode("append").save(path);
      return decoded(schema, Map.of()).writeStream().foreachBatch(append);
    }
    return decoded(schema, Map.of("maxOffsetsPerTrigger", Long.toString(UPSERT_ROWS)))
        .writeStream()
        .format("hudi")
        .options(hudi.upsert(table, key))
        .option("path", path);
  }

  private Dataset<Row> export(Export stage) {
    // Hudi's source refuses a table that has no commit yet.
    File timeline = new File(stage.table().text(), ".hoodie/timeline");
    while (Stream.ofNullable(timeline.list())
        .flatMap(Arrays::stream)
        .noneMatch(name -> name.endsWith("commit"))) {
      LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
    }
    Dataset<Row> changes =
        spark.readStream().format("hudi").options(HudiOptions.READING).load(stage.table().text());
    return encoded(changes.selectExpr(schema.fieldNames()), events.key());
  }

  private Dataset<Row> decoded(StructType columns, Map<String, String> limits) {
    return spark
        .readStream()
        .format("kafka")
        .option("kafka.bootstrap.servers", broker)
        .option("subscribe", events.name())
        .option("startingOffsets", "earliest")
        .option("kafka.max.poll.records", 20_000)
        .option("kafka.max.partition.fetch.bytes", 8 << 20)
        .option("kafka.receive.buffer.bytes", 4 << 20)
        .option("kafka.fetch.max.wait.ms", 10)
        .options(limits)
        .load()
        .select(from_json(col("value").cast("string"), columns, STRICT).as("row"))
        .select("row.*");
  }

  private static Dataset<Row> encoded(Dataset<Row> rows, List<String> key) {
    Column[] parts = key.stream().map(name -> col(name)).toArray(Column[]::new);
    Column text =
        parts.length == 0 ? lit(null) : parts.length == 1 ? parts[0] : to_json(struct(parts));
    return rows.select(text.cast("string").as("key"), to_json(struct(col("*"))).as("value"));
  }
}
