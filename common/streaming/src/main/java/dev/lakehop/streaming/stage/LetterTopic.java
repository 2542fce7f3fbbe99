package dev.lakehop.streaming.stage;

import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.ledger.Entry;
import dev.lakehop.streaming.ledger.Incarnation;
import dev.lakehop.streaming.ledger.Ledger;
import dev.lakehop.streaming.ledger.LedgerState;
import java.util.Optional;

/** Starts a ledger's offsets of dead letters afresh when their topic is made anew. */
final class LetterTopic {
  private final Surroundings around;
  private final Ledger ledger;
  private Optional<Entry.ReplayRequest> seen;

  LetterTopic(Surroundings around, Ledger ledger) {
    this.around = around;
    this.ledger = ledger;
    seen = ledger.state().lastReplayRequest();
  }

  /** A request may be of a topic that is new to the ledger. Only between batches. */
  void followRequest() {
    Optional<Entry.ReplayRequest> request = ledger.state().lastReplayRequest();
    if (!request.equals(seen)) {
      seen = request;
      follow(around, ledger);
    }
  }

  /** Creates the topic if it is missing, and notes which one it is. */
  static void follow(Surroundings around, Ledger ledger) {
    Topics.Description now = StageTopics.ensureLetters(around.pipeline(), around.topics());
    LedgerState state = ledger.state();
    Optional<Incarnation> known = state.letterTopic();
    if (known.isEmpty()) {
      state.notes().put(Incarnation.OF_LETTERS, new Incarnation(now.id(), 1, 0));
    } else if (!known.get().topicId().equals(now.id())) {
      long first = state.nextBatch() + (state.openPlan().isPresent() ? 1 : 0);
      state.notes().put(Incarnation.OF_LETTERS, new Incarnation(now.id(), 1, first));
      state.restarts().stream()
          .reduce((earlier, later) -> later)
          .map(last -> new Entry.Restart(last.nextBatch(), last.millis(), last.loss(), 0))
          .ifPresent(ledger::write);
    }
    ledger.saveNotes();
  }
}
