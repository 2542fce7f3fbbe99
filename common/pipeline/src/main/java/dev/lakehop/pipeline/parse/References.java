package dev.lakehop.pipeline.parse;

import dev.lakehop.pipeline.Export;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.Location;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Problem;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.Suggestion;
import dev.lakehop.pipeline.Topic;
import dev.lakehop.pipeline.Write;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks how the stages, topics and tables of a pipeline refer to each other. */
final class References {
  private final Pipeline pipeline;
  private final List<Problem> problems = new ArrayList<>();

  private References(Pipeline pipeline) {
    this.pipeline = pipeline;
  }

  static List<Problem> check(Pipeline pipeline) {
    References references = new References(pipeline);
    for (Stage stage : pipeline.stages()) {
      stage.inputTopic().ifPresent(topic -> references.checkInput(stage, topic));
      stage.outputTopic().ifPresent(topic -> references.checkOutput(stage, topic));
      references.checkCycle(stage);
    }
    references.checkTables();
    return references.problems;
  }

  private boolean declared(String name) {
    Topic topic = pipeline.topics().get(name);
    return topic != null && topic.hasShape();
  }

  private void checkInput(Stage stage, String topic) {
    if (!declared(topic) && pipeline.fillersOf(topic).isEmpty()) {
      Set<String> known = pipeline.topicNames();
      complain(
          stage,
          "from.topic",
          known.contains(topic)
              ? "topic \"%s\" needs \"columns\", or \"format: text\"".formatted(topic)
              : "no topic \"%s\".%s".formatted(topic, Suggestion.among(topic, known)));
    }
  }

  private void checkOutput(Stage stage, String topic) {
    Stage first = pipeline.fillersOf(topic).get(0);
    if (stage instanceof Ingest ingest) {
      if (!declared(topic) && ingest.format() != Ingest.Format.TEXT) {
        complain(
            stage,
            "to.topic",
            "topic \"%s\" has no columns under \"topics\".%s"
                .formatted(topic, Suggestion.among(topic, otherTopics(topic))));
      }
    } else if (declared(topic)) {
      complain(
          stage,
          "to.topic",
          ("the columns and key of topic \"%s\" are derived from this stage. Remove them from its"
                  + " entry under \"topics\"")
              .formatted(topic));
    }
    if (!first.equals(stage) && !(first instanceof Ingest && stage instanceof Ingest)) {
      complain(
          stage,
          "to.topic",
          "%s fills topic \"%s\" already. Only ingest stages can share a topic"
              .formatted(first.title(), topic));
    }
  }

  private List<String> otherTopics(String topic) {
    return pipeline.topics().keySet().stream().filter(name -> !name.equals(topic)).toList();
  }

  private void checkCycle(Stage stage) {
    Set<Stage> seen = new HashSet<>();
    Deque<Stage> pending = new ArrayDeque<>(pipeline.upstreamOf(stage));
    while (!pending.isEmpty()) {
      Stage earlier = pending.remove();
      if (seen.add(earlier)) {
        pending.addAll(pipeline.upstreamOf(earlier));
      }
    }
    if (seen.contains(stage)) {
      complain(stage, "from", "its own output comes back to it, so it would never end");
    }
  }

  private void checkTables() {
    Map<Location, Write> writers = new HashMap<>();
    for (Write write : pipeline.stages(Write.class)) {
      Write other = writers.putIfAbsent(write.to().path(), write);
      if (other != null) {
        complain(write, "to", other.title() + " writes that table already");
      }
    }
    for (Export export : pipeline.stages(Export.class)) {
      Write writer = writers.get(export.table());
      if (writer != null && writer.to() instanceof Write.Parquet) {
        complain(
            export,
            "from",
            writer.title() + " writes Parquet there, which has no changes to export");
      }
    }
  }

  private void complain(Stage stage, String key, String cause) {
    problems.addAll(stage.mistake(key, cause).problems());
  }
}
