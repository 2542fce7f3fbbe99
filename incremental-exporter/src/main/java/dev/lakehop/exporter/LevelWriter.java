package dev.lakehop.exporter;

import dev.lakehop.lake.timeline.Version;
import dev.lakehop.streaming.deadletter.DeadLetters;
import java.util.Iterator;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Makes the records that bring a feed level with its table. */
final class LevelWriter extends FeedWriter<Comparison> {
  private final Version start;
  private final int commitTime;

  private LevelWriter(Setup setup, Iterator<Comparison> keys, DeadLetters letters, Version start) {
    super(setup, keys, letters);
    this.start = start;
    commitTime = setup.feed().commitTime();
  }

  static Records.Writers<Comparison> of(Step step) {
    Version start = step.kind() == Step.Kind.LEVEL_SINCE ? step.from() : Version.EMPTY;
    return (setup, keys, letters) -> new LevelWriter(setup, keys, letters, start);
  }

  /** A row with no commit time may be as old as the table. */
  private boolean isOlderThanTheFeed(InternalRow row) {
    return !start.equals(Version.EMPTY)
        && (commitTime < 0 || row.isNullAt(commitTime) || start.holds(row.getString(commitTime)));
  }

  @Override
  @Nullable InternalRow write(Comparison both) {
    InternalRow row = both.row(text);
    if (both.inFeed() == null && row != null && isOlderThanTheFeed(row)) {
      return null;
    }
    UTF8String after = chosen(both.key(), row, both.inFeed() != null, 0);
    return Objects.equals(after, both.inFeed())
        ? null
        : record(both.key(), both.inFeed(), after, 0);
  }
}
