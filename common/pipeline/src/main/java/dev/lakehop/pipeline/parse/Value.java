package dev.lakehop.pipeline.parse;

import dev.lakehop.pipeline.Durations;
import dev.lakehop.pipeline.Line;
import dev.lakehop.pipeline.Location;
import dev.lakehop.pipeline.Suggestion;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * One value of the file. A reading that fails notes the mistake and gives nothing.
 *
 * @param owner what the value belongs to, as messages say it; empty at the top level
 * @param key the key that leads to it
 */
record Value(Node node, Line line, String owner, String key, Reading reading) {
  /** What all values of one file share. */
  record Reading(Path folder, Environment environment, Problems problems, Uses uses) {
    Reading(Path folder, Environment environment) {
      this(folder, environment, new Problems(), new Uses());
    }
  }

  Uses.Use use() {
    return reading.uses().of(node);
  }

  void complain(String cause) {
    reading.problems().add(line, owner.isEmpty() ? cause : owner + ": " + cause);
  }

  Value ownedBy(String newOwner) {
    return new Value(node, line, newOwner, key, reading);
  }

  Value child(Node child, Node start, String childKey) {
    Line at = new Line(line.file(), start.getStartMark().getLine() + 1);
    return new Value(child, at, owner, childKey, reading);
  }

  boolean isBlock() {
    return node instanceof MappingNode;
  }

  /** Whether nothing follows the key. */
  boolean isBlank() {
    return node.getTag().equals(Tag.NULL);
  }

  Block block() {
    return new Block(this);
  }

  Optional<String> text() {
    return as(Function.identity());
  }

  /** Reads a single value with a parser that refuses by {@link IllegalArgumentException}. */
  <T> Optional<T> as(Function<String, T> parser) {
    use().single = true;
    if (!(node instanceof ScalarNode scalar) || isBlank()) {
      complain("\"%s\" needs %s".formatted(key, isBlank() ? "a value" : "a single value"));
      return Optional.empty();
    }
    try {
      return Optional.of(parser.apply(reading.environment().expand(scalar.getValue())));
    } catch (IllegalArgumentException e) {
      complain(key + ": " + e.getMessage());
      return Optional.empty();
    }
  }

  /** The items of a list. A single value is a list of one. */
  List<Value> items() {
    use().list = true;
    if (node instanceof SequenceNode list) {
      return list.getValue().stream().map(item -> child(item, item, key)).toList();
    }
    return List.of(this);
  }

  List<String> texts() {
    return items().stream().flatMap(item -> item.text().stream()).toList();
  }

  Optional<Location> location() {
    return as(text -> {
      if (text.isBlank()) {
        throw new IllegalArgumentException("the path is empty");
      }
      return Location.of(text, reading.folder());
    });
  }

  Optional<Boolean> flag() {
    return choice(Truth.class).map(truth -> truth == Truth.TRUE);
  }

  private enum Truth {
    TRUE,
    FALSE
  }

  Optional<Duration> duration() {
    return as(Durations::parse);
  }

  /** A whole number from 1 to {@code most}. */
  Optional<Long> count(long most) {
    return as(text -> {
      String digits = text.replace("_", "");
      long number = digits.matches("\\d{1,18}") ? Long.parseLong(digits) : 0;
      if (number < 1 || number > most) {
        throw new IllegalArgumentException(
            "\"%s\" is not a whole number from 1 to %d".formatted(text, most));
      }
      return number;
    });
  }

  <E extends Enum<E>> Optional<E> choice(Class<E> type) {
    Map<String, E> choices = new LinkedHashMap<>();
    for (E constant : type.getEnumConstants()) {
      choices.put(constant.name().toLowerCase(Locale.ROOT), constant);
    }
    use().choices.addAll(choices.keySet());
    return as(text -> {
      E chosen = choices.get(text.toLowerCase(Locale.ROOT));
      if (chosen == null) {
        throw new IllegalArgumentException(
            "\"%s\" is not known.%s".formatted(text, Suggestion.among(text, choices.keySet())));
      }
      return chosen;
    });
  }
}
