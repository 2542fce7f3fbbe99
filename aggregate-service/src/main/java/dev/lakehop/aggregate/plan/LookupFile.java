package dev.lakehop.aggregate.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.lakehop.streaming.codec.JsonRowReader;
import dev.lakehop.streaming.codec.TimeFormats;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.format.ColumnNames;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.types.StructType;

/**
 * A lookup table in CSV or JSON, whose columns are found and converted as those of a record are.
 * Spark's own conversion would go by position, round, and take 7,5 for 75.
 *
 * @param options the view's, with a path, and whatever the case of their names
 * @param declared absent if the file is to tell the columns
 */
record LookupFile(
    boolean csv, Map<String, String> options, Optional<StructType> declared, SparkSession spark) {
  private static final ObjectReader OBJECTS =
      JsonMapper.builder()
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build()
          .readerFor(JsonNode.class);

  /** A file's rows as JSON objects, and the columns to make of them. */
  private record Content(List<String> rows, StructType columns, TimeFormats times) {}

  /** Reads all of the file, or refuses it. */
  LogicalPlan table() {
    try {
      Content content = csv ? readCsv() : readJson();

      return Lookups.inMemory(
          DataTypeUtils.toAttributes(content.columns()), convert(content), spark);
    } catch (Exception e) {
      throw new Refusal(
          "lookup file \"%s\": %s"
              .formatted(StringUtils.substringAfterLast(path(), '/'), Refusal.explain(e)));
    }
  }

  private String path() {
    return options.getOrDefault("path", "");
  }

  private List<byte[]> files() {
    Dataset<Row> files = spark.read().option("wholetext", true).text(path());
    return Lookups.collect(files.queryExecution().analyzed(), spark).stream()
        .map(file -> file.getUTF8String(0).getBytes())
        .toList();
  }

  private Content readCsv() {
    LookupCsv csv = new LookupCsv(options, times());
    List<byte[]> files = files();
    StructType columns = declared.orElseGet(() -> csv.columns(files));
    return new Content(csv.rows(files, columns), columns, TimeFormats.in(zone()));
  }

  /** Spark would need to be told the layout, and reads only the first of several objects. */
  private Content readJson() throws IOException {
    List<String> rows = new ArrayList<>();
    Set<String> names = new LinkedHashSet<>();
    for (byte[] file : files()) {
      try (JsonParser json = OBJECTS.createParser(file)) {
        while (json.nextToken() != null) {
          if (json.currentToken() != JsonToken.START_ARRAY
              && json.currentToken() != JsonToken.END_ARRAY) {
            JsonNode object = OBJECTS.readValue(json);
            object.fieldNames().forEachRemaining(names::add);
            rows.add(object.toString());
            Lookups.requireFew(rows.size());
          }
        }
      }
    }
    StructType columns =
        declared.orElseGet(() ->
            spark
                .read()
                .options(options)
                .json(spark.createDataset(rows, Encoders.STRING()))
                .schema());
    if (!rows.isEmpty()) {
      requireColumns(columns, names);
    }
    return new Content(rows, columns, times());
  }

  private static void requireColumns(StructType columns, Collection<String> names) {
    for (String column : columns.fieldNames()) {
      if (names.stream().noneMatch(name -> name.strip().equalsIgnoreCase(column.strip()))) {
        throw missing(column, names);
      }
    }
  }

  static Refusal missing(String column, Collection<String> names) {
    return new Refusal(
        "it has no column \"%s\", only %s".formatted(column, ColumnNames.listed(names.stream())));
  }

  private ZoneId zone() {
    return ZoneId.of(
        options.getOrDefault("timeZone", spark.conf().get("spark.sql.session.timeZone")));
  }

  private TimeFormats times() {
    return new TimeFormats(zone(), options.get("dateFormat"), options.get("timestampFormat"));
  }

  private static List<InternalRow> convert(Content content) {
    JsonRowReader reader = JsonRowReader.of(content.columns(), ordinal -> true, content.times());
    UnsafeProjection compact = UnsafeProjection.create(content.columns());
    List<InternalRow> rows = new ArrayList<>();
    for (String row : content.rows()) {
      byte[] json = row.getBytes(UTF_8);
      try {
        if (!row.equals("{}")) {
          rows.add(compact.apply(reader.read(json, 0, json.length)).copy());
        }
      } catch (BadRecord e) {
        throw new Refusal("in row %d, %s".formatted(rows.size() + 1, e.message()));
      }
    }
    return rows;
  }
}
