package dev.lakehop.streaming.stage;

import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.deadletter.DeadLetters;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.PartitionScan;
import dev.lakehop.streaming.kafka.Topics;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Offers a stage's dead letters to it again. Those that still fail become new letters. */
final class ReplayCursor implements Cursor {
  private final PartitionScan scan;
  private final long end;
  private final String stage;
  private final PieceReader.Retry retry;
  private final DeadLetters deadLetters;
  private long read;

  ReplayCursor(Batch batch, String topic, PieceReader.Retry retry, DeadLetters deadLetters) {
    Kafka kafka = batch.lease().kafka();
    scan = new PartitionScan(kafka, topic, 0);
    // Users delete letters that they do not want, and that must not stop the stage.
    try (Topics topics = new Topics(kafka)) {
      Optional<Topics.Description> found = topics.find(topic);
      scan.seek(
          Math.max(batch.plan().replayFrom(), found.map(t -> topics.starts(t).get(0)).orElse(0L)));
      end =
          Math.min(
              batch.plan().replayTo(), found.map(t -> topics.highWatermarks(t).get(0)).orElse(0L));
    }
    stage = batch.lease().id().stage();
    this.retry = retry;
    this.deadLetters = deadLetters;
  }

  @Override
  public @Nullable InternalRow next() {
    for (var record = scan.next(end); record != null; record = scan.next(end)) {
      InternalRow row =
          DeadLetter.stageOf(record).equals(stage) ? offer(DeadLetter.from(record)) : null;
      if (row != null) {
        return row;
      }
    }
    return null;
  }

  private @Nullable InternalRow offer(DeadLetter letter) {
    if (retry.isVoid(letter)) {
      return null;
    }
    read++;
    if (!letter.replayable()) {
      deadLetters.add(letter);
      return null;
    }
    try {
      return retry.read(letter);
    } catch (BadRecord cause) {
      deadLetters.add(
          DeadLetter.of(cause, letter.origin(), letter.key(), letter.value(), letter.context()));
      return null;
    }
  }

  @Override
  public long read() {
    return read;
  }

  @Override
  public void close() {
    scan.close();
  }
}
