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
import dev.lakehop.streaming.ledger.Json;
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
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.types.DataTypes;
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
  private static final Map<String, String> CSV_DEFAULTS =
      Map.of(
          "header", "true",
          "mode", "FAILFAST",
          "escape", "\"",
          "multiLine", "true",
          "unescapedQuoteHandling", "RAISE_ERROR",
          "ignoreLeadingWhiteSpace", "true",
          "ignoreTrailingWhiteSpace", "true");

  private static final ObjectReader OBJECTS =
      JsonMapper.builder()
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build()
          .readerFor(JsonNode.class);

  /** A file's rows as JSON objects, and the columns to make of them. */
  private record Content(List<String> rows, StructType columns) {}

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

  private Content readCsv() {
    DataFrameReader reader = spark.read().options(CSV_DEFAULTS).options(options).format("csv");
    boolean byPosition = "false".equalsIgnoreCase(options.get("header"));
    StructType found = declared.filter(all -> byPosition).orElseGet(() -> reader.load().schema());
    StructType text = new StructType();
    for (String name : found.fieldNames()) {
      text = text.add(name, DataTypes.StringType);
    }
    StructType columns = declared.orElse(found);
    requireColumns(columns, List.of(found.fieldNames()));
    Dataset<String> cells = reader.schema(text).load().toJSON();
    List<String> rows =
        Lookups.collect(cells.queryExecution().analyzed(), spark).stream()
            .map(row -> row.getString(0))
            .toList();
    return new Content(rows, columns);
  }

  /** Spark would need to be told the layout, and reads only the first of several objects. */
  private Content readJson() throws IOException {
    List<String> rows = new ArrayList<>();
    Set<String> names = new LinkedHashSet<>();
    Dataset<Row> files = spark.read().option("wholetext", true).text(path());
    for (InternalRow file : Lookups.collect(files.queryExecution().analyzed(), spark)) {
      try (JsonParser json = OBJECTS.createParser(file.getUTF8String(0).getBytes())) {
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
        declared.orElseGet(
            () ->
                spark
                    .read()
                    .options(options)
                    .json(spark.createDataset(rows, Encoders.STRING()))
                    .schema());
    if (!rows.isEmpty()) {
      requireColumns(columns, names);
    }
    return new Content(rows, columns);
  }

  private void requireColumns(StructType columns, Collection<String> names) {
    requireDecoded(names.toString());
    for (String column : columns.fieldNames()) {
      if (names.stream().noneMatch(name -> name.strip().equalsIgnoreCase(column.strip()))) {
        throw new Refusal(
            "it has no column \"%s\", only %s%s"
                .formatted(
                    column,
                    StringUtils.abbreviate(Json.write(names), 200),
                    csv
                        ? ". Its first line must be the header, unless the view's options say header false;"
                            + " and cells are parted by commas, unless they name another sep"
                        : ""));
      }
    }
  }

  private static void requireDecoded(String text) {
    if (text.indexOf('\ufffd') >= 0) {
      throw new Refusal("some of its text cannot be decoded. Save it as UTF-8");
    }
  }

  private List<InternalRow> convert(Content content) {
    TimeFormats times =
        new TimeFormats(
            ZoneId.of(
                options.getOrDefault("timeZone", spark.conf().get("spark.sql.session.timeZone"))),
            options.get("dateFormat"),
            options.get("timestampFormat"));
    JsonRowReader reader = JsonRowReader.of(content.columns(), ordinal -> true, times);
    UnsafeProjection compact = UnsafeProjection.create(content.columns());
    List<InternalRow> rows = new ArrayList<>();
    for (String row : content.rows()) {
      requireDecoded(row);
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
