package dev.lakehop.peer.streams;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;

/** The fields of an order that the sum needs. */
record Sale(String region, long cents, long millis) {
  private static final JsonFactory JSON = new JsonFactory();

  static Sale parse(byte[] order) {
    String region = null;
    BigDecimal amount = null;
    Instant time = null;
    try (JsonParser parser = JSON.createParser(order)) {
      parser.nextToken();
      for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
        parser.nextToken();
        switch (field) {
          case "region" -> region = parser.getText();
          case "amount" -> amount = parser.getDecimalValue();
          case "update_time" -> time = Instant.parse(parser.getText());
          default -> parser.skipChildren();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Sale(
        requireNonNull(region),
        requireNonNull(amount).movePointRight(2).longValueExact(),
        requireNonNull(time).toEpochMilli());
  }
}
