package dev.lakehop.streaming.topic;

import dev.lakehop.streaming.codec.JsonRowReader;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.codec.TimeFormats;
import dev.lakehop.streaming.codec.Utf8;
import java.time.ZoneId;
import java.util.function.IntPredicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Reads the values of a topic of JSON objects, or of raw text, as rows of its columns. */
public final class ValueDecoder implements RecordDecoder {
  private final @Nullable JsonRowReader json;
  private final InternalRow raw = new GenericInternalRow(2);

  /** Converts only the columns whose ordinals are {@code needed}. */
  public ValueDecoder(Shape shape, IntPredicate needed, ZoneId zone) {
    json =
        shape.content() == Shape.Content.TEXT
            ? null
            : JsonRowReader.of(shape.columns(), needed, TimeFormats.in(zone));
  }

  @Override
  public InternalRow decode(TopicRecord record) {
    if (json != null) {
      return record.read(json);
    }
    raw.update(0, text(record.key()));
    raw.update(1, text(record.value()));
    return raw;
  }

  private static @Nullable UTF8String text(byte @Nullable [] bytes) {
    if (bytes != null) {
      Utf8.require(bytes, 0, bytes.length);
    }
    return UTF8String.fromBytes(bytes);
  }
}
