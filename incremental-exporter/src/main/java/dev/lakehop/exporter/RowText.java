package dev.lakehop.exporter;

import dev.lakehop.lake.read.Condition;
import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.codec.JsonWriter;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.stage.Failures;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Judges a table's rows by the export's condition, and spells them as the feed does. */
final class RowText {
  private final @Nullable BasePredicate where;
  private final JsonWriter shown;
  private final JsonWriter whole;

  RowText(Feed feed) {
    Condition condition = feed.where();
    where = condition == null ? null : condition.compile(feed.read());
    shown = new JsonWriter(feed.shape().columns());
    whole = new JsonWriter(feed.read());
  }

  /**
   * Whether the row meets the condition.
   *
   * @throws BadRecord if the condition fails on the row
   */
  boolean isChosen(InternalRow row) {
    try {
      return where == null || where.eval(row);
    } catch (RuntimeException e) {
      throw new BadRecord(Reason.QUERY, "\"where\" fails on the row: " + Failures.describe(e));
    }
  }

  /** Whether there is a row, and it belongs in the feed. */
  boolean belongs(@Nullable InternalRow row) {
    try {
      return row != null && isChosen(row);
    } catch (BadRecord e) {
      return false;
    }
  }

  /** The row's JSON, which is valid until the buffer is used again. */
  UTF8String write(InternalRow row, Bytes buffer) {
    shown.writeRow(row, buffer.clear());
    return buffer.view();
  }

  /** With the columns that the condition uses, for a dead letter. */
  byte[] evidence(InternalRow row) {
    Bytes buffer = new Bytes(256);
    whole.writeRow(row, buffer);
    return buffer.copy();
  }
}
