package dev.lakehop.aggregate.sink;

import com.google.common.collect.Iterators;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.PartitionScan;
import dev.lakehop.streaming.ledger.Entry;
import dev.lakehop.streaming.ledger.LedgerState;
import dev.lakehop.streaming.ledger.Span;
import dev.lakehop.streaming.stage.Batch;
import dev.lakehop.streaming.stage.Sink;
import dev.lakehop.streaming.topic.RowEncoder;
import dev.lakehop.streaming.topic.TopicSink;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Sends a complete result, and a delete for each row that has left it. The keys of the last result
 * are read back from the topic, where the ledger says that they are.
 */
public record WholeResultSink(String topic, RowEncoder.Factory encoders, LedgerState ledger)
    implements Sink {
  @Override
  public Written write(Batch batch, JavaRDD<InternalRow> rows) {
    long firstBatch =
        ledger.restarts().stream().mapToLong(Entry.Restart::nextBatch).max().orElse(0);

    List<Span> before =
        ledger.history().stream()
            .filter(done -> done.batch() == batch.number() - 1 && done.batch() >= firstBatch)
            .flatMap(done -> done.output().stream())
            .toList();
    RowEncoder.Factory factory = encoders;
    String name = topic;
    JavaRDD<InternalRow> records =
        rows.coalesce(1)
            .mapPartitions(part -> withDeletes(part, factory.open(), keysIn(batch, name, before)));
    return TopicSink.byTask(topic, RowEncoder.encoded()).write(batch, records);
  }

  private static Set<UTF8String> keysIn(Batch batch, String topic, List<Span> spans) {
    Set<UTF8String> keys = new LinkedHashSet<>();
    for (Span span : spans) {
      PartitionScan.read(
          batch.lease().kafka(),
          new TopicPartition(topic, span.partition()),
          span.from(),
          span.to(),
          record -> {
            if (record.value() != null) {
              keys.add(UTF8String.fromBytes(Kafka.bytes(record.key())));
            }
          });
    }
    return keys;
  }

  private static Iterator<InternalRow> withDeletes(
      Iterator<InternalRow> rows, RowEncoder encoder, Set<UTF8String> gone) {
    Deque<InternalRow> ready = new ArrayDeque<>();
    RowEncoder.Records out =
        (key, value) -> {
          gone.remove(key);
          ready.add(record(key, value));
        };
    Iterator<InternalRow> present =
        Iterators.transform(
            rows,
            row -> {
              encoder.encode(row, out);
              return ready.remove();
            });
    // Asked for only once the rows have passed.
    Iterator<Iterator<InternalRow>> parts =
        Stream.<Supplier<Iterator<InternalRow>>>of(
                () -> present, () -> gone.stream().map(key -> record(key, null)).iterator())
            .map(Supplier::get)
            .iterator();
    return Iterators.concat(parts);
  }

  private static InternalRow record(@Nullable UTF8String key, @Nullable UTF8String value) {
    return new GenericInternalRow(new Object[] {key, value}).copy();
  }
}
