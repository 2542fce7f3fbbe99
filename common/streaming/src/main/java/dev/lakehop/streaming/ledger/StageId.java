package dev.lakehop.streaming.ledger;

import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.Topics;
import java.io.Serializable;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names that a stage has in Kafka.
 *
 * @param stage the stage's name, followed by a dot and the replica's if it has one
 */
public record StageId(String pipeline, String stage) implements Serializable {
  /** Each replica of a socket ingest has its own spool, and so its own ledger. */
  public static StageId of(Pipeline pipeline, Stage stage) {
    String replica = System.getenv("LAKEHOP_REPLICA");
    boolean replicated =
        replica != null
            && !replica.isEmpty()
            && stage instanceof Ingest ingest
            && ingest.from() instanceof Ingest.Listen;
    return new StageId(pipeline.name(), replicated ? stage.name() + "." + replica : stage.name());
  }

  /** The stage and its replicas, as far as they have ever run. */
  public static List<StageId> all(Pipeline pipeline, Stage stage, Topics topics) {
    Pattern ledger =
        Pattern.compile(pipeline.name() + "\\.(" + stage.name() + "(\\..+)?)\\.ledger");
    return Kafka.await(topics.admin().listTopics().names()).stream()
        .sorted()
        .map(ledger::matcher)
        .filter(Matcher::matches)
        .map(found -> new StageId(pipeline.name(), found.group(1)))
        .toList();
  }

  public String consumerGroup() {
    return pipeline + "." + stage;
  }

  public String ledgerTopic() {
    return pipeline + "." + stage + ".ledger";
  }

  /** What all of the stage's transactional ids begin with. */
  public String transactionPrefix() {
    return pipeline + "." + stage + "/";
  }
}
