package dev.lakehop.writer;

import dev.lakehop.streaming.ledger.Entry;
import dev.lakehop.streaming.ledger.LedgerState;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.streaming.topic.TopicPosition;
import dev.lakehop.writer.publish.Formats;
import dev.lakehop.writer.publish.Publication;
import dev.lakehop.writer.publish.Publisher;
import dev.lakehop.writer.publish.TableFolder;
import dev.lakehop.writer.publish.Versions;
import java.util.Optional;

/** The table's own record of the dead letters that were replayed, which outlasts the ledger's. */
final class Replays {
  private static final int FORMAT = 1;

  /** The stage's letters below this offset of that dead-letter topic wait no more. */
  record Mark(int format, String stage, String topicId, long offset) {}

  private final StageContext context;
  private final Versions<Mark> marks;

  Replays(StageContext context, TableFolder folder) {
    this.context = context;
    marks = new Versions<>(folder, "replayed", Mark.class);
  }

  /** Whether the ledger has letters as replayed that the table knows nothing of. */
  boolean areBehind() {
    return inTable() < context.ledger().replayedTo();
  }

  private long inTable() {
    Optional<Mark> stored = marks.latest();
    stored.ifPresent(mark -> Formats.require(mark.format(), FORMAT));
    // The mark of a stage that had the table meanwhile says nothing of this one's letters.
    return stored
        .map(mark -> mark.equals(at(mark.offset())) ? mark.offset() : context.ledger().replayedTo())
        .orElse(0L);
  }

  /**
   * Leaves one letter waiting for each record before the position that the table lacks, and none
   * for those that are about to be read again. A crash at any step leaves it to be done again.
   */
  void reconcile(Publisher publisher, String topic, TopicPosition position) {
    long table = inTable();
    long waitFrom = startsAfresh() ? new Reissue(context, topic, position).from(table) : table;
    if (waitFrom > context.ledger().replayedTo()) {
      context.markReplayed(waitFrom);
    }
    long ledger = context.ledger().replayedTo();
    if (ledger > 0 && !marks.latest().equals(Optional.of(at(ledger)))) {
      Publication publication = publisher.begin();
      marks.replace(publication, at(ledger));
      publisher.publish(publication);
    }
  }

  /** Otherwise the ledger's batches led up to the table's position, and its letters stand. */
  private boolean startsAfresh() {
    LedgerState ledger = context.ledger();
    return ledger.openPlan().isEmpty()
        && (ledger.lastDone().isEmpty()
            || ledger.restarts().stream()
                .anyMatch(reset -> reset.nextBatch() == ledger.nextBatch()));
  }

  /** Adds the record to the files of a batch, if that replays any. */
  void record(Publication publication, Entry.Plan batch) {
    if (batch.replayTo() > batch.replayFrom()) {
      marks.replace(publication, at(batch.replayTo()));
    }
  }

  private Mark at(long offset) {
    String topic = context.pipeline().deadLetterTopic();
    String topicId = context.around().topics().find(topic).orElseThrow().id();
    return new Mark(FORMAT, context.stage().name(), topicId, offset);
  }
}
