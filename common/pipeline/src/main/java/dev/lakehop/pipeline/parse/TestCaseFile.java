package dev.lakehop.pipeline.parse;

import static java.util.stream.Collectors.joining;

import dev.lakehop.pipeline.InvalidPipeline;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.TestCase;
import dev.lakehop.pipeline.UsageException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Reads a file of the folder {@code tests}. */
public final class TestCaseFile {
  private static final Pattern JSON_LITERAL =
      Pattern.compile("true|false|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d+)?");

  private TestCaseFile() {}

  public static TestCase read(Path file, Pipeline pipeline) {

    Value root =
        YamlFile.read(file, new Value.Reading(pipeline.folder(), new Environment(System.getenv())));
    Problems problems = root.reading().problems();
    Block block = root.block();
    Optional<Stage> stage =
        block.required("stage").flatMap(value -> value.as(name -> stage(name, pipeline)));
    List<List<String>> batches =
        block.required("batches").stream()
            .flatMap(all -> all.items().stream())
            .map(TestCaseFile::lines)
            .toList();
    List<String> expected =
        block.required("expect").stream()
            .flatMap(all -> all.items().stream())
            .map(TestCaseFile::row)
            .toList();
    List<String> deadLetters = block.texts("dead_letters");
    block.refuseOtherKeys();
    if (!problems.all().isEmpty()) {
      throw new InvalidPipeline(problems.all());
    }
    return new TestCase(root.line(), stage.orElseThrow(), batches, expected, deadLetters);
  }

  private static Stage stage(String name, Pipeline pipeline) {
    try {
      return pipeline.stage(name);
    } catch (UsageException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** Text stands for its lines as they are, and a mapping for a JSON object. */
  private static List<String> lines(Value batch) {
    return batch.items().stream()
        .flatMap(item ->
            item.node() instanceof ScalarNode text
                ? text.getValue().lines()
                : Stream.of(json(item)))
        .toList();
  }

  private static String row(Value value) {
    if (!value.isBlock()) {
      value.complain("a row needs names and values, as in {region: north}");
    }
    return json(value);
  }

  /** Rows are data: numbers keep all their digits, and nothing is read from the environment. */
  private static String json(Value value) {
    if (value.isBlank()) {
      return "null";
    }
    if (value.node() instanceof ScalarNode scalar) {
      return scalar.isPlain() && JSON_LITERAL.matcher(scalar.getValue()).matches()
          ? scalar.getValue()
          : quoted(scalar.getValue());
    }
    if (value.node() instanceof SequenceNode) {
      return value.items().stream().map(TestCaseFile::json).collect(joining(",", "[", "]"));
    }
    return ((MappingNode) value.node())
        .getValue().stream()
            .map(field ->
                (field.getKeyNode() instanceof ScalarNode name ? quoted(name.getValue()) : "null")
                    + ":"
                    + json(value.child(field.getValueNode(), field.getKeyNode(), "")))
            .collect(joining(",", "{", "}"));
  }

  private static String quoted(String text) {
    return '"' + StringEscapeUtils.escapeJson(text) + '"';
  }
}
