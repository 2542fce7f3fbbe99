package dev.lakehop.streaming.ledger;

import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Stage;
import java.io.Serializable;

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
