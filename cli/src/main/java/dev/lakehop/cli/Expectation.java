package dev.lakehop.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.lakehop.pipeline.Suggestion;
import dev.lakehop.pipeline.TestCase;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.ledger.Json;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Compares what a stage gave with what its case expects. Each difference is one line. */
record Expectation(TestCase test, ZoneId zone) {
  List<String> ofRows(StructType columns, List<String> actual) {
    UnaryOperator<String> spelling = standardSpelling(named(columns));
    List<String> unexpected = new ArrayList<>(actual.stream().map(spelling).toList());
    List<String> missing =
        test.expected().stream().map(spelling).filter(row -> !unexpected.remove(row)).toList();
    return Stream.concat(
            missing.stream().map(row -> "missing:    " + row),
            unexpected.stream().map(row -> "unexpected: " + row))
        .toList();
  }

  List<String> ofDeadLetters(List<DeadLetter> actual) {
    List<String> differences = new ArrayList<>();
    List<String> expected = new ArrayList<>(test.deadLetters());
    for (DeadLetter letter : actual) {
      if (!expected.remove(letter.reason().label())) {
        differences.add(
            "unexpected dead letter (%s): %s".formatted(letter.reason().label(), letter.message()));
      }
    }
    expected.forEach(reason -> differences.add("missing dead letter: " + reason));
    return differences;
  }

  /** The columns that the expected rows name, or all if they name none. */
  private StructType named(StructType all) {
    List<String> known = List.of(all.fieldNames());
    List<String> named =
        test.expected().stream()
            .flatMap(
                row -> Lists.newArrayList(Json.read(row, JsonNode.class).fieldNames()).stream())
            .distinct()
            .toList();
    for (String name : named) {
      if (!known.contains(name)) {
        throw test.mistake(
            "the result has no column \"%s\".%s".formatted(name, Suggestion.among(name, known)));
      }
    }
    return named.isEmpty()
        ? all
        : new StructType(named.stream().map(all::apply).toArray(StructField[]::new));
  }

  private UnaryOperator<String> standardSpelling(StructType columns) {
    RowSpelling spelling = new RowSpelling(columns, zone);
    return row -> {
      try {
        return spelling.of(row);
      } catch (BadRecord e) {
        throw test.mistake("in \"expect\", " + e.message());
      }
    };
  }
}
