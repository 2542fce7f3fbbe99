package dev.lakehop.streaming.ledger;

import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.Pause;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;

/** A stage's transactions, as the broker sees them. */
record Transactions(Admin admin, StageId id) {
  /** Aborts those that an earlier copy left open, which hide all that follows them. */
  void abortOpen() {
    List<String> open = inState(List.of(TransactionState.ONGOING));
    if (!open.isEmpty()) {
      Kafka.await(admin.fenceProducers(open).all());
    }
  }

  /** Waits until readers see all that was committed: markers land after a commit returns. */
  void awaitMarkers() {
    while (!inState(List.of(TransactionState.PREPARE_COMMIT)).isEmpty()) {
      Pause.of(Duration.ofMillis(2));
    }
  }

  private List<String> inState(List<TransactionState> states) {
    return Kafka.await(
            admin.listTransactions(new ListTransactionsOptions().filterStates(states)).all())
        .stream()
        .map(TransactionListing::transactionalId)
        .filter(name -> name.startsWith(id.transactionPrefix()))
        .toList();
  }
}
