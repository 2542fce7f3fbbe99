package dev.lakehop.pipeline.parse;

import dev.lakehop.pipeline.Line;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * The pipeline file's JSON Schema, for editors. It is found by giving the parser trial files and
 * noting what it asks of them, so the two cannot drift apart.
 */
public final class JsonSchema {
  private static final Mark NOWHERE = new Mark("", 0, 0, 0, new int[0], 0);
  private static final Map<String, Object> SINGLE =
      Map.of("type", List.of("string", "number", "boolean"));

  private JsonSchema() {}

  /** The schema, as maps and lists. */
  public static Map<String, Object> generate() {
    Map<String, Object> schema = new LinkedHashMap<>();
    schema.put("$schema", "http://json-schema.org/draft-07/schema#");
    schema.put("title", "A Lakehop pipeline");
    schema.putAll(describe(node -> node));
    return schema;
  }

  /** The schema of one place; {@code file} builds a whole file with a given node there. */
  private static Map<String, Object> describe(UnaryOperator<Node> file) {
    Uses.Use asValue = use(file, value("1"));
    Uses.Use asBlock = use(file, block(Map.of()));
    List<Map<String, Object>> forms = new ArrayList<>();
    if (!asValue.choices.isEmpty()) {
      forms.add(
          Map.of(
              "enum",
              asValue.choices.stream()
                  .map(word -> word.matches("true|false") ? (Object) Boolean.valueOf(word) : word)
                  .toList()));
      forms.add(ordered("type", "string", "pattern", "\\$\\{"));
    } else if (asValue.single) {
      forms.add(SINGLE);
    }
    if (asValue.list) {
      forms.add(ordered("type", "array", "items", SINGLE));
    }
    if (asBlock.anyKey) {
      forms.add(
          ordered(
              "type",
              "object",
              "additionalProperties",
              describe(child -> file.apply(block(Map.of("x", child))))));
    } else if (!asBlock.keys.isEmpty()) {
      Map<String, Object> object = ordered("type", "object", "additionalProperties", false);
      object.put("required", List.copyOf(asBlock.requiredKeys));
      object.put("properties", properties(file, Map.of(), new LinkedHashMap<>()));
      forms.add(object);
    }
    return forms.size() == 1 ? forms.get(0) : Map.of("anyOf", forms);
  }

  /** Some keys are asked for only beside another, as "glob" is beside "files". */
  private static Map<String, Object> properties(
      UnaryOperator<Node> file, Map<String, Node> beside, Map<String, Object> found) {
    List<String> keys =
        use(file, block(beside)).keys.stream().filter(key -> !found.containsKey(key)).toList();
    keys.forEach(
        key -> found.put(key, describe(child -> file.apply(block(with(beside, key, child))))));
    keys.forEach(key -> properties(file, with(beside, key, value("1")), found));
    return found;
  }

  private static Uses.Use use(UnaryOperator<Node> file, Node trial) {
    Value.Reading reading = new Value.Reading(Path.of(""), new Environment(Map.of()));
    PipelineFile.pipeline(
        new Value(file.apply(trial), new Line("", 1), "", "", reading), reading.folder());
    return reading.uses().of(trial);
  }

  private static Map<String, Node> with(Map<String, Node> entries, String key, Node value) {
    Map<String, Node> more = new LinkedHashMap<>(entries);
    more.put(key, value);
    return more;
  }

  private static Map<String, Object> ordered(
      String firstKey, Object first, String secondKey, Object second) {
    Map<String, Object> both = new LinkedHashMap<>(Map.of(firstKey, first));
    both.put(secondKey, second);
    return both;
  }

  private static Node value(String text) {
    return new ScalarNode(Tag.STR, text, NOWHERE, NOWHERE, DumperOptions.ScalarStyle.PLAIN);
  }

  private static Node block(Map<String, Node> entries) {
    List<NodeTuple> tuples =
        entries.entrySet().stream()
            .map(entry -> new NodeTuple(value(entry.getKey()), entry.getValue()))
            .toList();
    return new MappingNode(Tag.MAP, true, tuples, NOWHERE, NOWHERE, DumperOptions.FlowStyle.FLOW);
  }
}
