package dev.lakehop.pipeline.parse;

import static java.util.stream.Collectors.joining;

import dev.lakehop.pipeline.Suggestion;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** A mapping of the file. It remembers which keys were asked for, to refuse all others. */
final class Block {
  private final Value whole;
  private final Map<String, Value> entries = new LinkedHashMap<>();
  private final Set<String> known;

  Block(Value whole) {
    this.whole = whole;
    known = whole.use().keys;
    if (whole.node() instanceof MappingNode mapping) {
      mapping.getValue().forEach(this::add);
    } else if (!whole.isBlank()) {
      whole.complain("\"%s\" needs keys and values, as in {key: value}".formatted(whole.key()));
    }
  }

  private void add(NodeTuple entry) {
    String written = entry.getKeyNode() instanceof ScalarNode key ? key.getValue() : "key";
    whole
        .child(entry.getKeyNode(), entry.getKeyNode(), written)
        .text()
        .ifPresent(key -> {
          Value value = whole.child(entry.getValueNode(), entry.getKeyNode(), key);
          Value earlier = entries.putIfAbsent(key, value);
          if (earlier != null) {
            value.complain(
                "\"%s\" is there twice; the first is at line %d"
                    .formatted(key, earlier.line().number()));
          }
        });
  }

  Collection<Value> entries() {
    whole.use().anyKey = true;
    return entries.values();
  }

  Optional<Value> optional(String key) {
    known.add(key);
    return Optional.ofNullable(entries.get(key));
  }

  Optional<Value> required(String key) {
    whole.use().requiredKeys.add(key);
    return oneOf(key);
  }

  /** The entry for exactly one of the keys. */
  Optional<Value> oneOf(String... keys) {
    List<Value> given = Stream.of(keys).flatMap(key -> optional(key).stream()).toList();
    String names = Stream.of(keys).map(key -> '"' + key + '"').collect(joining(" or "));
    if (given.size() > 1) {
      given.get(1).complain("give only one of " + names);
    } else if (given.isEmpty() && (whole.isBlock() || whole.isBlank())) {
      whole.complain(names + " is missing");
    }
    return given.stream().findFirst();
  }

  Optional<String> text(String key) {
    return optional(key).flatMap(Value::text);
  }

  List<String> texts(String key) {
    return optional(key).map(Value::texts).orElse(List.of());
  }

  /** The entries of a nested block whose keys are the user's own. */
  Collection<Value> entriesOf(String key) {
    return optional(key).map(value -> value.block().entries()).orElse(List.of());
  }

  Map<String, String> properties(String key) {
    Map<String, String> properties = new LinkedHashMap<>();
    entriesOf(key).forEach(v -> v.text().ifPresent(text -> properties.put(v.key(), text)));
    return Collections.unmodifiableMap(properties);
  }

  /** Call last: complains of each key that no one asked for. */
  void refuseOtherKeys() {
    for (Value entry : entries.values()) {
      if (!known.contains(entry.key())) {
        entry.complain(
            "unknown key \"%s\".%s".formatted(entry.key(), Suggestion.among(entry.key(), known)));
      }
    }
  }
}
