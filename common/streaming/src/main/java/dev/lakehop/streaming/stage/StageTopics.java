package dev.lakehop.streaming.stage;

import dev.lakehop.pipeline.Aggregate;
import dev.lakehop.pipeline.Export;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.Topic;
import dev.lakehop.streaming.kafka.Topics;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Creates the topics that a stage reads and writes. Whichever stage is first gives the same. */
final class StageTopics {
  private static final int PARTITIONS = 2;

  private StageTopics() {}

  static void ensure(Pipeline pipeline, Stage stage, Topics topics) {
    topics.ensure(pipeline.deadLetterTopic(), 1, OptionalInt.empty(), Map.of("retention.ms", "-1"));
    stage.inputTopic().ifPresent(name -> ensure(pipeline, name, topics));
    stage.outputTopic().ifPresent(name -> ensure(pipeline, name, topics));
  }

  private static void ensure(Pipeline pipeline, String name, Topics topics) {
    Optional<Topic> declared = Optional.ofNullable(pipeline.topics().get(name));
    Map<String, String> settings = new HashMap<>();
    if (pipeline.fillersOf(name).stream().anyMatch(StageTopics::sendsUpdates)) {
      settings.putAll(Topics.COMPACTED);
    }
    declared.ifPresent(topic -> settings.putAll(topic.config()));
    topics.ensure(
        name,
        declared.map(Topic::partitions).orElse(OptionalInt.empty()).orElse(PARTITIONS),
        declared.map(Topic::replicas).orElse(OptionalInt.empty()),
        settings);
  }

  private static boolean sendsUpdates(Stage stage) {
    return (stage instanceof Aggregate aggregate && aggregate.mode() != Aggregate.Mode.APPEND)
        || (stage instanceof Export export && export.format() == Export.Format.LATEST_STATE);
  }
}
