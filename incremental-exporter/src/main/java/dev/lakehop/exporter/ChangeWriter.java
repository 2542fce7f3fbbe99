package dev.lakehop.exporter;

import dev.lakehop.lake.changes.Change;
import dev.lakehop.lake.changes.Detail;
import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.deadletter.DeadLetters;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Makes the records for a table's changes. A row that leaves the condition is a delete. */
final class ChangeWriter extends FeedWriter<Change> {
  private final Bytes beforeBuffer = new Bytes(256);

  ChangeWriter(Setup setup, Iterator<Change> changes, DeadLetters letters) {
    super(setup, changes, letters);
  }

  @Override
  @Nullable InternalRow write(Change change) {
    InternalRow before = change.before();
    boolean inFeed =
        before == null
            ? change.after() == null && setup.feed().detail() == Detail.OUTCOME
            : text.belongs(before);
    UTF8String after = chosen(change.key(), change.after(), inFeed, change.commit());
    if (after == null && !inFeed) {
      return null;
    }
    boolean showsBefore = inFeed && setup.feed().debezium();
    return record(
        change.key(),
        showsBefore && before != null ? text.write(before, beforeBuffer) : null,
        after,
        change.commit());
  }
}
