package dev.lakehop.ingest.sample;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.ledger.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Gives each column of a CSV or JSON sample the narrowest type that takes all of its values. */
final class Inference {
  private static final DataType HUGE_WHOLE = new DecimalType(38, 0);
  private static final Pattern LEADING_ZERO = Pattern.compile("\\s*[+-]?0\\d.*|\\s*\\+\\d+\\s*");

  private final SampleFile file;
  private final Map<String, String> remarks = new HashMap<>();

  Inference(SampleFile file) {
    this.file = file;
  }

  Sample sample() {
    List<BadRecord> refused = new ArrayList<>();
    List<JsonNode> records =
        file.records(new StructType(), refused::add).stream()
            .map(json -> Json.read(json, JsonNode.class))
            .toList();
    if (records.isEmpty()) {
      throw refused.isEmpty() ? new BadRecord(Reason.MALFORMED, "it has no rows") : refused.get(0);
    }
    StructType columns = new StructType();
    for (Map.Entry<String, List<JsonNode>> column : byName(records).entrySet()) {
      Optional<DataType> type =
          typeOf(column.getValue())
              .map(
                  plain ->
                      plain.equals(DataTypes.StringType)
                          ? ofText(column.getKey(), column.getValue())
                          : plain);
      if (type.isPresent()) {
        columns = columns.add(column.getKey(), type.get());
      } else {
        remarks.put(
            column.getKey(),
            "left out, as its values are of several types; it still travels in the topic");
      }
    }
    return new Sample(file.format(), columns, file.records(columns, ignored -> {}), remarks);
  }

  /** The values under each name, nulls aside. Names that differ in case alone are one. */
  private static Map<String, List<JsonNode>> byName(List<JsonNode> objects) {
    Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Map<String, List<JsonNode>> columns = new LinkedHashMap<>();
    for (JsonNode object : objects) {
      object
          .fields()
          .forEachRemaining(
              field -> {
                List<JsonNode> values =
                    columns.computeIfAbsent(
                        spellings.computeIfAbsent(field.getKey(), name -> name),
                        name -> new ArrayList<>());
                if (!field.getValue().isNull()) {
                  values.add(field.getValue());
                }
              });
    }
    return columns;
  }

  /** The type by JSON's own kinds of value, or nothing if they differ. */
  private static Optional<DataType> typeOf(List<JsonNode> values) {
    if (values.stream().allMatch(JsonNode::isTextual)) {
      return Optional.of(DataTypes.StringType);
    }
    if (values.stream().allMatch(JsonNode::isBoolean)) {
      return Optional.of(DataTypes.BooleanType);
    }
    if (values.stream().allMatch(JsonNode::isIntegralNumber)) {
      return Optional.of(
          values.stream().allMatch(JsonNode::canConvertToLong) ? DataTypes.LongType : HUGE_WHOLE);
    }
    if (values.stream().allMatch(JsonNode::isNumber)) {
      return Optional.of(DataTypes.DoubleType);
    }
    if (values.stream().allMatch(JsonNode::isArray)) {
      List<JsonNode> elements = new ArrayList<>();
      values.forEach(array -> array.forEach(elements::add));
      elements.removeIf(JsonNode::isNull);
      return typeOf(elements).map(DataTypes::createArrayType);
    }
    List<StructField> fields = new ArrayList<>();
    if (values.stream().allMatch(JsonNode::isObject)) {
      byName(values)
          .forEach(
              (name, inner) ->
                  typeOf(inner)
                      .ifPresent(
                          type -> fields.add(DataTypes.createStructField(name, type, true))));
    }
    return fields.isEmpty() ? Optional.empty() : Optional.of(DataTypes.createStructType(fields));
  }

  /** Tries each type that the text might be, with the stage's own reader. */
  private DataType ofText(String name, List<JsonNode> values) {
    List<String> texts = values.stream().map(JsonNode::asText).toList();
    List<DataType> candidates = new ArrayList<>();
    if (file.format() == Ingest.Format.CSV
        && texts.stream().allMatch(text -> text.strip().matches("(?i)true|false"))) {
      candidates.add(DataTypes.BooleanType);
    }
    // A postcode or a telephone number would lose its first character.
    if (file.format() == Ingest.Format.CSV
        && texts.stream().noneMatch(LEADING_ZERO.asMatchPredicate())) {
      boolean digits = texts.stream().allMatch(text -> text.strip().matches("-?\\d+"));
      candidates.addAll(
          digits ? List.of(DataTypes.LongType, HUGE_WHOLE) : List.of(DataTypes.DoubleType));
    }
    if (texts.stream().noneMatch(text -> text.strip().matches("[\\d+-]\\d*[.,]?\\d*"))) {
      candidates.add(
          texts.stream().anyMatch(text -> text.contains(":"))
              ? DataTypes.TimestampType
              : DataTypes.DateType);
    }
    return candidates.stream()
        .filter(type -> !texts.isEmpty() && takesAll(name, type))
        .findFirst()
        .orElse(DataTypes.StringType);
  }

  private boolean takesAll(String name, DataType type) {
    try {
      file.records(
          new StructType().add(name, type),
          cause -> {
            if (cause.reason() == Reason.TYPE) {
              throw cause;
            }
          });
      return true;
    } catch (BadRecord cause) {
      if (cause.message().matches("(?s).*(either way round|no century).*")) {
        remarks.put(name, "to read it as a date, give the stage a date_format such as dd/MM/yyyy");
      }
      return false;
    }
  }
}
