package dev.lakehop.ingest.sample;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.UsageException;
import dev.lakehop.streaming.codec.Kind;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.ledger.Json;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * What a file looks like to an ingest stage.
 *
 * @param rows its first records, as the topic would hold them
 * @param remarks what a person should know about a column, by its name
 */
public record Sample(
    Ingest.Format format, StructType columns, List<String> rows, Map<String, String> remarks) {
  static final int MOST_ROWS = 20_000;

  /** Reads the start of a CSV, JSON or Parquet file. Only Parquet needs Spark. */
  public static Sample of(Path file, Supplier<SparkSession> spark) {
    try {
      SampleFile start = SampleFile.read(file);
      if (start.format() != Ingest.Format.PARQUET) {
        return new Inference(start).sample();
      }
      // Spark takes a path as a pattern.
      Dataset<Row> rows =
          spark
              .get()
              .read()
              .parquet(
                  "file:"
                      + file.toAbsolutePath().toString().replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0"));
      return new Sample(
          start.format(),
          rows.schema().asNullable(),
          rows.limit(MOST_ROWS).toJSON().collectAsList(),
          Map.of());
    } catch (NoSuchFileException e) {
      throw new UsageException("no file " + file);
    } catch (IOException | BadRecord e) {
      throw new UsageException("%s cannot serve as a sample: %s".formatted(file, e.getMessage()));
    }
  }

  /** The columns that could be a key, since every row of the sample has another value there. */
  public List<String> uniqueColumns() {
    List<JsonNode> parsed = rows.stream().map(row -> Json.read(row, JsonNode.class)).toList();
    return Stream.of(columns.fields())
        .filter(
            column ->
                Set.of(Kind.LONG, Kind.INT, Kind.STRING, Kind.DATE, Kind.TIMESTAMP)
                    .contains(Kind.of(column.dataType())))
        .map(StructField::name)
        .filter(
            name ->
                parsed.stream()
                        .filter(row -> row.hasNonNull(name))
                        .map(row -> row.get(name))
                        .distinct()
                        .count()
                    == rows.size())
        .toList();
  }
}
