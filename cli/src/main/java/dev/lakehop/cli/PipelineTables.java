package dev.lakehop.cli;

import static java.util.Objects.requireNonNull;

import dev.lakehop.lake.read.HudiTable;
import dev.lakehop.lake.sql.LakeSql;
import dev.lakehop.lake.sql.ParquetView;
import dev.lakehop.pipeline.Export;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.pipeline.Location;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.UsageException;
import dev.lakehop.pipeline.Write;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.host.Checks;
import dev.lakehop.streaming.host.Services;
import dev.lakehop.streaming.stage.Surroundings;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Shows a pipeline's tables to SQL, each as a view named by the last segment of its path. */
final class PipelineTables {

  private final Pipeline pipeline;
  private final SparkSession spark;
  private final LakeSql sql;

  PipelineTables(Pipeline pipeline, SparkSession spark, LakeSql sql) {
    this.pipeline = pipeline;
    this.spark = spark;
    this.sql = sql;
  }

  /** One table of the pipeline, under its declared column names. */
  static Dataset<Row> read(Surroundings around, Write writer) {
    SparkSession spark = around.spark().get();
    Location path = writer.to().path();
    return new PipelineTables(around.pipeline(), spark, new LakeSql(spark))
        .table(path.lastSegment(), List.of(path), false);
  }

  /** Hudi's own columns are shown only to a script that names one. */
  void registerFor(String script) {
    Map<String, List<Location>> byName =
        Stream.concat(
                pipeline.stages(Write.class).stream().map(write -> write.to().path()),
                pipeline.stages(Export.class).stream().map(Export::table))
            .distinct()
            .collect(Collectors.groupingBy(path -> path.lastSegment().toLowerCase(Locale.ROOT)));
    boolean withMeta = script.toLowerCase(Locale.ROOT).contains("_hoodie_");
    sql.offer(byName.keySet(), name -> table(name, requireNonNull(byName.get(name)), withMeta));
  }

  private Dataset<Row> table(String name, List<Location> paths, boolean withMeta) {
    if (paths.size() > 1) {
      throw new UsageException(
          "\"%s\" may be any of %s. Name one with: CREATE TEMPORARY VIEW v USING hudi OPTIONS (path '…')"
              .formatted(name, paths));
    }
    Location path = paths.get(0);
    Optional<Write> writer =
        pipeline.stages(Write.class).stream()
            .filter(write -> write.to().path().equals(path))
            .findFirst();
    Optional<Dataset<Row>> rows =
        writer.isPresent() && writer.get().to() instanceof Write.Parquet
            ? ParquetView.of(spark, writer.get().to(), () -> declared(writer.get()))
            : HudiTable.find(path, spark.sessionState().newHadoopConf())
                .filter(table -> table.layout().isPresent())
                .map(table -> sql.table(table, withMeta));
    return rows.or(() ->
            writer
                .flatMap(this::declared)
                .map(columns -> spark.createDataFrame(List.<Row>of(), columns)))
        .orElseThrow(() -> new LakehopException("there is no table yet at " + path));
  }

  private Optional<StructType> declared(Write writer) {
    return new Checks(Services.installed(), pipeline, () -> spark)
        .output(writer)
        .map(Shape::columns);
  }
}
