package dev.lakehop.ingest.sample;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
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
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Gives each column of a CSV or JSON sample the narrowest type that takes all of its values. */
final class Inference {
  static final DataType HUGE_WHOLE = new DecimalType(38, 0);
  private static final String TRAVELS = "; it still travels in the topic";

  private final SampleFile file;
  private final Map<String, String> remarks = new HashMap<>();

  Inference(SampleFile file) {
    this.file = file;
  }

  Sample sample() {
    List<BadRecord> refused = new ArrayList<>();
    List<JsonNode> records =
        file.records(file.rules(), refused::add).stream()
            .map(json -> Json.read(json, JsonNode.class))
            .toList();
    if (records.isEmpty()) {
      throw refused.isEmpty() ? new BadRecord(Reason.MALFORMED, "it has no rows") : refused.get(0);
    }
    Map<String, List<JsonNode>> values =
        file.header().map(names -> byHeader(names, records)).orElseGet(() -> byName(records));
    Optional<String> dates =
        DayOrder.patternOf(values.values().stream().flatMap(List::stream).map(JsonNode::asText));
    StructType columns = columns(values, new TextTypes(file, dates));
    if (columns.isEmpty()) {
      throw new BadRecord(Reason.MALFORMED, "none of its fields has one type in all rows");
    }
    refused.clear();
    List<String> rows = file.records(file.rules(columns, dates, List.of()), refused::add);
    if (rows.isEmpty()) {
      throw refused.get(0);
    }
    return new Sample(file.format(), columns, rows, remarks, dates, warnings(refused));
  }

  private static List<String> warnings(List<BadRecord> refused) {
    return refused.isEmpty()
        ? List.of()
        : List.of(
            "%d of its rows would become dead letters. The first: %s"
                .formatted(refused.size(), refused.get(0).message()));
  }

  private StructType columns(Map<String, List<JsonNode>> values, TextTypes types) {
    List<StructField> columns = new ArrayList<>();
    for (StructField column : fields("", values)) {
      DataType type = column.dataType();
      if (type.equals(DataTypes.StringType)) {
        List<String> texts =
            requireNonNull(values.get(column.name())).stream().map(JsonNode::asText).toList();
        type = types.of(column.name(), texts).orElse(type);
        if (type.equals(DataTypes.StringType)) {
          types
              .advice(column.name(), texts)
              .ifPresent(advice -> remarks.put(column.name(), advice));
        }
      }
      columns.add(DataTypes.createStructField(column.name(), type, true));
    }
    return DataTypes.createStructType(columns);
  }

  /** The values under each name that the header has once. */
  private Map<String, List<JsonNode>> byHeader(List<String> names, List<JsonNode> rows) {
    Map<String, List<JsonNode>> columns = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      if (name.isEmpty()) {
        remarks.put("_" + (i + 1), "left out, as the header gives it no name" + TRAVELS);
      } else if (names.stream().filter(name::equalsIgnoreCase).count() > 1) {
        remarks.put(name, "left out, as the header has that name twice" + TRAVELS);
      } else {
        columns.put(
            name, rows.stream().filter(row -> row.has(name)).map(row -> row.get(name)).toList());
      }
    }
    return columns;
  }

  /** The values under each name, nulls aside. Names that differ in case alone are one. */
  private static Map<String, List<JsonNode>> byName(List<JsonNode> objects) {
    Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Map<String, List<JsonNode>> columns = new LinkedHashMap<>();
    for (JsonNode object : objects) {
      object
          .fields()
          .forEachRemaining(field -> {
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
  private Optional<DataType> typeOf(String path, List<JsonNode> values) {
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
      return typeOf(path, elements).map(DataTypes::createArrayType);
    }
    if (!values.stream().allMatch(JsonNode::isObject)) {
      remarks.put(path, "left out, as its values are of several types" + TRAVELS);
      return Optional.empty();
    }
    List<StructField> fields = fields(path + ".", byName(values));
    if (fields.isEmpty()) {
      remarks.put(path, "left out, as it has no field of one type" + TRAVELS);
      return Optional.empty();
    }
    return Optional.of(DataTypes.createStructType(fields));
  }

  private List<StructField> fields(String prefix, Map<String, List<JsonNode>> values) {
    List<StructField> fields = new ArrayList<>();
    values.forEach((name, inner) ->
        typeOf(prefix + name, inner)
            .ifPresent(type -> fields.add(DataTypes.createStructField(name, type, true))));
    return fields;
  }
}
