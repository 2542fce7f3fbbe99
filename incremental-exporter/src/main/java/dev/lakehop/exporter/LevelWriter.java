package dev.lakehop.exporter;

import dev.lakehop.streaming.deadletter.DeadLetters;
import java.util.Iterator;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Makes the records that bring a feed level with its table. */
final class LevelWriter extends FeedWriter<Comparison> {
  LevelWriter(Setup setup, Iterator<Comparison> keys, DeadLetters letters) {
    super(setup, keys, letters);
  }

  @Override
  @Nullable InternalRow write(Comparison both) {
    UTF8String after = chosen(both.key(), both.inTable(), both.inFeed() != null, 0);
    return Objects.equals(after, both.inFeed())
        ? null
        : record(both.key(), both.inFeed(), after, 0);
  }
}
