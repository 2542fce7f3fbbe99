package dev.lakehop.writer;

import dev.lakehop.streaming.ledger.Entry;
import dev.lakehop.streaming.stage.StageContext;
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

  /** Brings whichever of the ledger and the table knows less up to the other. */
  void reconcile(Publisher publisher) {
    Optional<Mark> stored = marks.latest();
    stored.ifPresent(mark -> Formats.require(mark.format(), FORMAT));
    long table = stored.filter(mark -> mark.equals(at(mark.offset()))).map(Mark::offset).orElse(0L);
    long ledger = context.ledger().replayedTo();
    if (table > ledger) {
      context.markReplayed(table);
    } else if (ledger > table) {
      Publication publication = publisher.begin();
      marks.replace(publication, at(ledger));
      publisher.publish(publication);
    }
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
