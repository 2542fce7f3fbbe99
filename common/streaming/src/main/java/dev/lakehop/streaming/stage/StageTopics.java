package dev.lakehop.streaming.stage;

import dev.lakehop.pipeline.Aggregate;
import dev.lakehop.pipeline.Export;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.Topic;
import dev.lakehop.streaming.kafka.Topics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Creates the topics that a stage reads and writes. Whichever stage is first gives the same. */
final class StageTopics {
  private static final int PARTITIONS = 2;

  private StageTopics() {}

  static Topics.Description ensureLetters(Pipeline pipeline, Topics topics) {
    return topics.ensure(
        pipeline.deadLetterTopic(), 1, OptionalInt.empty(), Map.of("retention.ms", "-1"));
  }

  static void ensure(Pipeline pipeline, Stage stage, Topics topics) {
    for (String name :
        Stream.concat(stage.inputTopic().stream(), stage.outputTopic().stream()).toList()) {
      List<Stage> fillers = pipeline.fillersOf(name);
      // Only an aggregate's query tells whether it sends updates, so that stage makes its own
      // topic.
      if (fillers.stream().noneMatch(Aggregate.class::isInstance)) {
        ensure(pipeline, name, fillers.stream().anyMatch(StageTopics::sendsLatestState), topics);
      }
    }
  }

  static void ensure(Pipeline pipeline, String name, boolean compacted, Topics topics) {
    Optional<Topic> declared = Optional.ofNullable(pipeline.topics().get(name));
    Map<String, String> settings = new HashMap<>(compacted ? Topics.COMPACTED : Map.of());
    if (!compacted && pipeline.fillersOf(name).stream().anyMatch(Export.class::isInstance)) {
      // A feed that has lost a key can no longer be applied, nor be told to delete that key.
      settings.put("retention.ms", "-1");
    }
    declared.ifPresent(topic -> settings.putAll(topic.config()));
    topics.ensure(
        name,
        declared.map(Topic::partitions).orElse(OptionalInt.empty()).orElse(PARTITIONS),
        declared.map(Topic::replicas).orElse(OptionalInt.empty()),
        settings);
  }

  private static boolean sendsLatestState(Stage stage) {
    return stage instanceof Export export && export.format() == Export.Format.LATEST_STATE;
  }
}
