package dev.lakehop.writer;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.pipeline.Write;
import dev.lakehop.streaming.stage.Finding;
import dev.lakehop.streaming.stage.Reset;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.streaming.topic.TopicPosition;
import dev.lakehop.streaming.topic.TopicReader;
import dev.lakehop.writer.design.Head;
import dev.lakehop.writer.hudi.History;
import dev.lakehop.writer.hudi.HudiAudit;
import dev.lakehop.writer.hudi.HudiTable;
import dev.lakehop.writer.parquet.ParquetAudit;
import dev.lakehop.writer.parquet.ParquetTable;
import dev.lakehop.writer.publish.Claim;
import dev.lakehop.writer.publish.LakeTable;
import dev.lakehop.writer.publish.Publisher;
import dev.lakehop.writer.publish.TableFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A stage's table, of either kind, and how it stands to the stage's topic and ledger. */
final class Destination {
  private static final long ROWS_PER_BATCH = 2_000_000;

  private final Write stage;
  private final StageContext context;
  private final TableFolder folder;

  Destination(Write stage, StageContext context) {
    this.stage = stage;
    this.context = context;
    folder = new TableFolder(stage.to(), context.hadoop());
  }

  Claim claim() {
    String topicId = context.around().topics().find(stage.from().topic()).orElseThrow().id();
    return new Claim(folder, stage, context.id(), topicId);
  }

  /** Finishes what a crash left of the last commit. The stage must have its claim. */
  Publisher recover() {
    Publisher publisher = new Publisher(folder, claim(), context.ledger());
    publisher.recover();
    return publisher;
  }

  LakeTable open(Publisher publisher) {
    return stage.to() instanceof Write.Hudi
        ? new HudiTable(stage, context, folder, publisher)
        : new ParquetTable(context, folder, publisher);
  }

  Replays replays() {
    return new Replays(context, folder);
  }

  private Optional<Head> head() {
    return stage.to() instanceof Write.Hudi ? History.head(folder) : ParquetTable.head(folder);
  }

  /**
   * The reader of a stage that starts. If the table was restored or removed, the ledger follows.
   */
  TopicReader resume(Optional<Head> table) {
    if (table.isEmpty() && folder.holdsData()) {
      throw new LakehopException(
          ("%s holds files, but not the records that make them a table. Restore the whole table,"
                  + " or write to a new path")
              .formatted(folder.location()));
    }
    if (context.ledger().lastPlan().isEmpty()) {
      return readerAt(table);
    }
    Optional<TopicPosition> done = Optional.of(reader().position());
    TopicReader reader = readerAt(table);
    if (!table.map(Head::position).equals(done) || replays().areBehind()) {
      String effect =
          table.isEmpty()
              ? "the table %s is gone, so it is written anew from what the topic still has"
              : "the table %s is not as this stage left it, so it goes on from what the table holds";
      context.reset(
          new Reset(effect.formatted(folder.location()), Optional.empty(), true, () -> {}));
    }
    return reader;
  }

  private TopicReader reader() {
    return new TopicReader(context, stage.from(), ROWS_PER_BATCH);
  }

  /** A reader that goes on from what the table holds, whatever the ledger says. */
  private TopicReader readerAt(Optional<Head> table) {
    TopicReader reader = reader();
    table.ifPresentOrElse(head -> reader.moveTo(head.position()), reader::rewind);
    return reader;
  }

  TopicReader observedReader() {
    return Publisher.isBehind(folder, context.notes()) && context.ledger().nextBatch() > 0
        ? reader()
        : readerAt(head());
  }

  Reset reset() {
    Claim claim = claim();
    claim.requireNotForeign();
    Reset gap = observedReader().skipGap();
    if (gap.loss().isEmpty() && claim.rivals().isEmpty()) {
      return gap;
    }
    String effect =
        claim
            .otherWriter()
            .map("It will take the table over from %s, and go on from what it holds."::formatted)
            .orElse(gap.effect());
    return new Reset(effect, gap.loss(), true, () -> goOn(claim));
  }

  private void goOn(Claim claim) {
    claim.seize();
    try (LakeTable table = open(recover())) {
      TopicReader reader = readerAt(table.head());
      reader.moveTo(reader.pastGap());
      table.head().ifPresent(head -> table.declare(head.at(reader.position())));
    }
  }

  List<Finding> audit() {
    Optional<Head> head = head();
    boolean behind = Publisher.isBehind(folder, context.notes());
    if (head.isEmpty()) {
      return context.ledger().nextBatch() == 0 || behind
          ? List.of()
          : List.of(Finding.failed("the table %s is gone".formatted(folder.location())));
    }
    List<Finding> findings =
        new ArrayList<>(
            stage.to() instanceof Write.Hudi
                ? HudiAudit.of(context, folder)
                : ParquetAudit.of(context, folder));
    // The ledger was read before the table, so a running stage's table may be ahead of it.
    TopicPosition done = reader().position();
    if (!behind && context.ledger().nextBatch() > 0) {
      findings.add(compare(head().orElseThrow().position(), done));
    }
    return findings;
  }

  private static Finding compare(TopicPosition table, TopicPosition ledger) {
    List<Long> held = table.widenedTo(ledger.offsets().size());
    return table.topicId().equals(ledger.topicId())
            && IntStream.range(0, held.size()).allMatch(p -> held.get(p) >= ledger.offsets().get(p))
        ? Finding.confirmed("the table holds every batch of the ledger")
        : Finding.failed(
            "the table holds offsets up to %s, but the ledger has %s as written"
                .formatted(held, ledger.offsets()));
  }
}
