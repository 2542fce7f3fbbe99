package dev.lakehop.testkit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehop.streaming.ledger.Json;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A record of a topic, as text. */
public record Message(@Nullable String key, @Nullable String value) {
  public JsonNode json() {
    return Json.read(requireNonNull(value), JsonNode.class);
  }

  /** The text of some fields of the value, joined by commas; {@code a/b} is a nested field. */
  public String fields(String... names) {
    JsonNode json = json();
    return Stream.of(names)
        .map(name -> json.at("/" + name))
        .map(n -> n.isContainerNode() ? n.toString() : n.asText())
        .collect(joining(","));
  }
}
