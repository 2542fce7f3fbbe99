package dev.lakehop.cli.audit;

import dev.lakehop.streaming.deadletter.DeadLetterLog;
import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.ledger.LedgerState;
import dev.lakehop.streaming.ledger.StageId;
import dev.lakehop.streaming.stage.Finding;
import dev.lakehop.streaming.stage.Surroundings;
import java.util.Optional;

/**
 * The dead-letter topic must have as many of a stage's letters as its ledger counts.
 *
 * @param before how many it had before the ledger was read
 */
record LetterCheck(Surroundings around, StageId id, long before) {
  static LetterCheck begin(Surroundings around, StageId id) {
    return new LetterCheck(around, id, count(around, id));
  }

  private static long count(Surroundings around, StageId id) {
    return new DeadLetterLog(around.pipeline(), around.kafka(), around.topics())
        .countAll()
        .getOrDefault(id.stage(), 0L);
  }

  Optional<Finding> against(Period period) {
    LedgerState ledger = period.ledger();
    long noted = ledger.total().deadLetters();
    long due =
        period.wholeHistory()
            ? noted
            : period.batches().stream().mapToLong(batch -> batch.counts().deadLetters()).sum();
    boolean exact = ledger.openPlan().isEmpty() && ledger.restarts().isEmpty();
    boolean lacks = before < due && count(around, id) < due;
    if (lacks && hasLostItsStart()) {
      return Optional.of(Finding.notCheckable("dead letters that retention has removed"));
    }
    return lacks || (before > noted && exact)
        ? Optional.of(
            Finding.failed(
                "the ledger counts %d dead letters, and their topic has %d"
                    .formatted(lacks ? due : noted, before)))
        : Optional.empty();
  }

  private boolean hasLostItsStart() {
    Topics topics = around.topics();
    return topics
        .find(around.pipeline().deadLetterTopic())
        .filter(topic -> topics.starts(topic).get(0) > 0)
        .isPresent();
  }
}
