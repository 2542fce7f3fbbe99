package dev.lakehop.streaming.stage;

import static java.util.Objects.requireNonNull;

import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.deadletter.DeadLetters;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.ledger.UnitWriter;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** A cursor's rows as Spark pulls them. At their end it commits the dead letters and reports. */
final class PieceRows implements Iterator<InternalRow>, DeadLetters {
  private final int index;
  private final String stage;
  private final CollectionAccumulator<PieceReport> reports;
  private final UnitWriter letters;

  /** Letters of reason {@code query} are found on a later try, when the others may be committed. */
  private final UnitWriter thrown;

  private final Map<Reason, Long> reasons = new EnumMap<>(Reason.class);
  private final Cursor cursor;
  private @Nullable InternalRow ahead;
  private boolean ended;

  PieceRows(
      Batch batch,
      String deadLetterTopic,
      int index,
      CollectionAccumulator<PieceReport> reports,
      Function<DeadLetters, Cursor> opener) {
    this.index = index;
    this.reports = reports;
    stage = batch.lease().id().stage();
    letters = batch.unit("dead-" + index, deadLetterTopic, 1);
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> letters.close());
    thrown = batch.unit("thrown-" + index, deadLetterTopic, 1);
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> thrown.close());
    cursor = opener.apply(this);
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> abandon());
  }

  @Override
  public void add(DeadLetter letter) {
    UnitWriter unit = letter.reason() == Reason.QUERY ? thrown : letters;
    unit.send(letter.toRecord(unit.topic(), stage));
    reasons.merge(letter.reason(), 1L, Long::sum);
  }

  @Override
  public boolean hasNext() {
    if (ahead == null && !ended) {
      ahead = cursor.next();
      if (ahead == null) {
        finish();
      }
    }
    return ahead != null;
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    InternalRow row = requireNonNull(ahead);
    ahead = null;
    return row;
  }

  private void finish() {
    letters.commit();
    thrown.commit();
    reports.add(new PieceReport(index, cursor.read(), reasons, cursor.report()));
    abandon();
  }

  private void abandon() {
    if (!ended) {
      ended = true;
      cursor.close();
    }
  }
}
