package dev.lakehop.aggregate.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.streaming.codec.Limits;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.codec.TimeFormats;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.format.ColumnNames;
import dev.lakehop.streaming.format.CsvHeader;
import dev.lakehop.streaming.format.Decoding;
import dev.lakehop.streaming.format.Provenance;
import dev.lakehop.streaming.format.RecordReader;
import dev.lakehop.streaming.format.Rules;
import dev.lakehop.streaming.framing.Framer;
import dev.lakehop.streaming.framing.Layout;
import dev.lakehop.streaming.ledger.Json;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads a lookup table's CSV files as an ingest would, under the options of its view. */
record LookupCsv(Map<String, String> options, TimeFormats times) {
  private static final List<String> OPTIONS =
      List.of(
          "path",
          "header",
          "sep",
          "delimiter",
          "decimal_mark",
          "encoding",
          "nullValue",
          "dateFormat",
          "timestampFormat",
          "timeZone",
          "inferSchema",
          "multiLine");

  private static final List<DataType> INFERRED =
      List.of(
          DataTypes.IntegerType,
          DataTypes.LongType,
          DataTypes.createDecimalType(38, 0),
          DataTypes.DoubleType,
          DataTypes.BooleanType,
          DataTypes.DateType,
          DataTypes.TimestampType);

  LookupCsv {
    for (String option : options.keySet()) {
      if (OPTIONS.stream().noneMatch(option::equalsIgnoreCase)) {
        throw new Refusal(
            "the option \"%s\" is not one of %s".formatted(option, String.join(", ", OPTIONS)));
      }
    }
  }

  /** For a view that declares none: the first file's, as strings unless they are to be inferred. */
  StructType columns(List<byte[]> files) {
    if (isHeadless()) {
      throw new Refusal("it has no header, so the view must declare its columns");
    }
    byte[] first = files.isEmpty() ? new byte[0] : text(files.get(0));
    CsvHeader header = requireNonNull(layout(first, rules(new StructType())).header());
    boolean infer = Boolean.parseBoolean(options.get("inferSchema"));
    return DataTypes.createStructType(
        header.names().stream()
            .filter(name -> !name.isBlank())
            .map(String::strip)
            .map(name ->
                DataTypes.createStructField(
                    name, infer ? typeOf(name, files) : DataTypes.StringType, true))
            .toList());
  }

  /** The narrowest type that takes all of a column's values. With no values, it is a string. */
  private DataType typeOf(String column, List<byte[]> files) {
    return INFERRED.stream()
        .filter(type -> hasValuesOf(type, column, files))
        .findFirst()
        .orElse(DataTypes.StringType);
  }

  private boolean hasValuesOf(DataType type, String column, List<byte[]> files) {
    try {
      return rows(files, new StructType().add(column, type)).stream()
          .anyMatch(row -> Json.read(row, JsonNode.class).hasNonNull(column));
    } catch (Refusal notThisType) {
      return false;
    }
  }

  /** The files' rows, as JSON objects. */
  List<String> rows(List<byte[]> files, StructType columns) {
    List<String> rows = new ArrayList<>();
    files.forEach(file -> read(file, columns, rows));
    return rows;
  }

  private void read(byte[] file, StructType columns, List<String> rows) {
    byte[] text = text(file);
    Rules rules = rules(columns);
    Layout layout = layout(text, rules);
    requireAll(columns, requireNonNull(layout.header()).names());
    RecordReader reader = rules.fileReader(new Provenance(true, layout.header(), null));
    Framer records = layout.framer(text, true);
    for (Framer.Step step = records.next(); step != Framer.Step.END; step = records.next()) {
      try {
        if (step != Framer.Step.RECORD) {
          throw Limits.tooLarge();
        }
        InternalRow row = reader.read(records.bytes(), records.from(), records.to());
        if (row != null) {
          rows.add(row.getUTF8String(1).toString());
          Lookups.requireFew(rows.size());
        }
      } catch (BadRecord e) {
        throw new Refusal("in row %d, %s".formatted(rows.size() + 1, e.message()));
      }
    }
  }

  /** A column of nulls would join with nothing, unnoticed. */
  private static void requireAll(StructType columns, List<String> names) {
    ColumnNames found = new ColumnNames(columns, names);
    for (String column : columns.fieldNames()) {
      if (IntStream.range(0, names.size())
          .noneMatch(place -> found.ordinalAt(place) == columns.fieldIndex(column))) {
        throw LookupFile.missing(column, names);
      }
    }
  }

  private byte[] text(byte[] file) {
    Charset charset = Charset.forName(options.getOrDefault("encoding", UTF_8.name()));
    return Decoding.text(charset, file, 0, file.length).getBytes(UTF_8);
  }

  private Layout layout(byte[] text, Rules rules) {
    if (!isHeadless()) {
      return Layout.of(text, true, rules, true).orElseThrow(() -> new Refusal("it is empty"));
    }
    List<String> names = List.of(rules.shape().columns().fieldNames());
    char delimiter = Objects.requireNonNullElse(rules.delimiter(), ',');
    return new Layout(
        Layout.Style.CSV, '\n', 0, new CsvHeader(names, delimiter, true, null, false));
  }

  private boolean isHeadless() {
    return "false".equalsIgnoreCase(options.get("header"));
  }

  private Rules rules(StructType columns) {
    return new Rules(
        Ingest.Format.CSV,
        new Shape(columns, List.of(), Shape.Content.EVENTS, false),
        times,
        UTF_8.name(),
        character(options.containsKey("sep") ? "sep" : "delimiter"),
        character("decimal_mark"),
        Stream.ofNullable(options.get("nullValue")).toList());
  }

  private @Nullable Character character(String option) {
    Optional<String> value = Optional.ofNullable(options.get(option));
    if (value.filter(text -> text.length() != 1).isPresent()) {
      throw new Refusal("the option \"%s\" must be one character".formatted(option));
    }
    return value.map(text -> text.charAt(0)).orElse(null);
  }
}
