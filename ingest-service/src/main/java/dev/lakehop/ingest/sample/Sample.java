package dev.lakehop.ingest.sample;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.UsageException;
import dev.lakehop.streaming.codec.Kind;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.ledger.Json;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * What a file looks like to an ingest stage.
 *
 * @param rows its first records, as the topic would hold them
 * @param remarks what a person should know about a column, by its name
 * @param dateFormat what the stage needs to read its dates
 * @param warnings what a stage would not take of it
 */
public record Sample(
    Ingest.Format format,
    StructType columns,
    List<String> rows,
    Map<String, String> remarks,
    Optional<String> dateFormat,
    List<String> warnings) {
  static final int MOST_ROWS = 20_000;

  /** Reads the start of a CSV, JSON or Parquet file. */
  public static Sample of(Path file, Charset encoding) {
    try {
      SampleFile start = SampleFile.read(file, encoding);
      return start.format() == Ingest.Format.PARQUET
          ? ParquetSample.of(file, start.rules())
          : new Inference(start).sample();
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
        .filter(column -> rows.size() > 1)
        .filter(column ->
            Set.of(Kind.LONG, Kind.INT, Kind.STRING, Kind.DATE, Kind.TIMESTAMP)
                .contains(Kind.of(column.dataType())))
        .map(StructField::name)
        .filter(name ->
            parsed.stream()
                    .filter(row -> row.hasNonNull(name))
                    .map(row -> row.get(name))
                    .distinct()
                    .count()
                == rows.size())
        .toList();
  }
}
