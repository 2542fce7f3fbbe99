package dev.lakehop.streaming.stage;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.ledger.Incarnation;
import java.util.Optional;

/** Tells over how many partitions a batch is spread, and notes for the audit in which topic. */
final class OutputTopic {
  private final StageContext context;
  private boolean told;

  OutputTopic(StageContext context) {
    this.context = context;
  }

  /** For the batch that is being planned; 0 if the stage writes no topic. */
  int partitions() {
    return context.stage().outputTopic().map(this::partitionsOf).orElse(0);
  }

  private int partitionsOf(String name) {
    Topics.Description now =
        context
            .around()
            .topics()
            .find(name)
            .orElseThrow(
                () -> new LakehopException("topic \"%s\" has been deleted".formatted(name)));
    Optional<Incarnation> known = context.ledger().outputTopic(name);
    long first = known.isPresent() ? context.ledger().nextBatch() : 0;
    Incarnation topic =
        known
            .filter(same -> same.topicId().equals(now.id()))
            .orElse(new Incarnation(now.id(), now.partitions(), first));
    context.notes().put(Incarnation.of(name), topic);
    if (topic.partitions() == now.partitions() || !holdsVersions(name)) {
      return now.partitions();
    }
    if (!told) {
      context.say(
          ("topic \"%s\" keeps to its first %d partitions, or a key would have rows in two. To use"
                  + " all, make the topic anew, and run: lakehop reset %s")
              .formatted(name, topic.partitions(), context.stage().name()));
      told = true;
    }
    return topic.partitions();
  }

  /**
   * Whether a key's record replaces the one before, which a reader can tell in one partition only.
   */
  private boolean holdsVersions(String name) {
    return context
        .findShape(name, filler -> context.notes())
        .map(Shape::content)
        .filter(content -> content == Shape.Content.UPDATES || content == Shape.Content.DEBEZIUM)
        .isPresent();
  }
}
