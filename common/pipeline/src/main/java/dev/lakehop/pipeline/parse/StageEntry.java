package dev.lakehop.pipeline.parse;

import dev.lakehop.pipeline.Line;
import dev.lakehop.pipeline.Output;
import dev.lakehop.pipeline.Since;
import dev.lakehop.pipeline.StageSettings;
import dev.lakehop.pipeline.TimeBound;
import dev.lakehop.pipeline.TopicInput;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** Reads the keys that several kinds of stage share. */
final class StageEntry {
  private StageEntry() {}

  static StageSettings settings(Value entry, Block block) {
    Map<String, Line> lines = new HashMap<>();
    gatherLines(entry, "", 3, lines);
    return new StageSettings(
        entry.key(),
        entry.line(),
        Map.copyOf(lines),
        block.optional("every").flatMap(Value::duration).orElse(Duration.ZERO),
        block.optional("max_rows_per_batch").flatMap(v -> v.count(Integer.MAX_VALUE)).stream()
            .mapToLong(Long::longValue)
            .findFirst(),
        block.properties("spark"));
  }

  private static void gatherLines(Value value, String prefix, int depth, Map<String, Line> lines) {
    if (depth > 0 && value.node() instanceof MappingNode mapping) {
      for (NodeTuple entry : mapping.getValue()) {
        if (entry.getKeyNode() instanceof ScalarNode key) {
          Value child = value.child(entry.getValueNode(), key, key.getValue());
          lines.put(prefix + child.key(), child.line());
          gatherLines(child, prefix + child.key() + ".", depth - 1, lines);
        }
      }
    }
  }

  /** Reads a nested block that must be there, and refuses the keys that the reader left. */
  static <T> Optional<T> nested(Block stage, String key, Function<Block, Optional<T>> reader) {
    return stage.required(key).flatMap(value -> whole(value, reader));
  }

  static <T> Optional<T> whole(Value value, Function<Block, Optional<T>> reader) {
    Block block = value.block();
    Optional<T> result = reader.apply(block);
    block.refuseOtherKeys();
    return result;
  }

  static Optional<TopicInput> topicInput(Block stage) {
    return nested(
        stage,
        "from",
        from -> {
          Since since = since(from);
          return from.required("topic")
              .flatMap(value -> value.as(Names::topic))
              .map(topic -> new TopicInput(topic, since));
        });
  }

  static Since since(Block from) {
    return from.optional("since")
        .flatMap(value -> value.as(StageEntry::since))
        .orElse(new Since.Earliest());
  }

  private static Since since(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "earliest" -> new Since.Earliest();
      case "latest" -> new Since.Latest();
      default -> new Since.At(TimeBound.parse(text));
    };
  }

  /** Reads {@code to}. Only an aggregate has {@code memory} and {@code foreach}. */
  static Optional<Output> output(Block stage, boolean aggregate) {
    return stage
        .required("to")
        .flatMap(to ->
            to.isBlock()
                ? whole(to, block -> keyedOutput(block, aggregate))
                : to.as(word -> namedOutput(word, aggregate)));
  }

  private static Optional<Output> keyedOutput(Block to, boolean aggregate) {
    return (aggregate ? to.oneOf("topic", "foreach") : to.required("topic"))
        .flatMap(value ->
            value.key().equals("topic")
                ? value.as(Names::topic).map(Output.ToTopic::new)
                : value.text().map(Output.ToForeach::new));
  }

  private static Output namedOutput(String word, boolean aggregate) {
    if (word.equalsIgnoreCase("console")) {
      return new Output.ToConsole();
    }
    if (aggregate && word.equalsIgnoreCase("memory")) {
      return new Output.ToMemory();
    }
    throw new IllegalArgumentException(
        "\"%s\" is not a destination. Write {topic: NAME}%s or console"
            .formatted(word, aggregate ? ", {foreach: CLASS}, memory" : ""));
  }
}
