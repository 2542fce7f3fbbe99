package dev.lakehop.streaming.ledger;

import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.Pause;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;

/** The transactions whose ids begin with a prefix, as the broker sees them. */
public record Transactions(Admin admin, String prefix) {
  /**
   * Fences the tasks of earlier copies. That also aborts what they left open, which hides all after
   * it.
   */
  void fenceAllBut(String own) {
    List<String> others = inState(List.of()).stream().filter(name -> !name.equals(own)).toList();
    if (!others.isEmpty()) {
      Kafka.await(admin.fenceProducers(others).all());
    }
  }

  /** Waits until readers see all that was committed: markers land after a commit returns. */
  public void awaitMarkers() {
    while (!inState(List.of(TransactionState.PREPARE_COMMIT)).isEmpty()) {
      Pause.of(Duration.ofMillis(2));
    }
  }

  /** With no states given, all. */
  private List<String> inState(List<TransactionState> states) {
    return Kafka.await(
            admin.listTransactions(new ListTransactionsOptions().filterStates(states)).all())
        .stream()
        .map(TransactionListing::transactionalId)
        .filter(name -> name.startsWith(prefix))
        .toList();
  }
}
