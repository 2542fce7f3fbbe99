package dev.lakehop.benchmark.check;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lakehop.benchmark.process.Failure;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.util.List;

/** Reads a record's values in the one form that checks compare, however a system spelled them. */
public final class JsonValues {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private JsonValues() {}

  public static List<String> of(String record, List<String> columns) {
    try {
      JsonNode object = JSON.readTree(record);
      return columns.stream().map(column -> text(column, object.path(column))).toList();
    } catch (IOException | DateTimeException e) {
      throw new Failure("cannot read the record %s: %s".formatted(record, e.getMessage()));
    }
  }

  private static String text(String column, JsonNode value) {
    return switch (column) {
      case "amount", "revenue" ->
          value.decimalValue().movePointRight(2).stripTrailingZeros().toPlainString();
      case "update_time" -> millis(value);
      case "minute" -> millis(value.isObject() ? value.path("start") : value);
      default -> value.asText();
    };
  }

  private static String millis(JsonNode time) {
    return Long.toString(OffsetDateTime.parse(time.asText()).toInstant().toEpochMilli());
  }
}
