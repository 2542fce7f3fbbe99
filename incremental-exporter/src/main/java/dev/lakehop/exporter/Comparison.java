package dev.lakehop.exporter;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.lakehop.lake.changes.ByKey;
import dev.lakehop.lake.changes.Change;
import dev.lakehop.lake.read.Pass;
import dev.lakehop.lake.read.Tasks;
import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.PartitionScan;
import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.stage.StageContext;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * One key, in the applied feed and in the table.
 *
 * @param inFeed the JSON of its row
 * @param inTable in another program's table, rows may share a key
 */
record Comparison(UTF8String key, @Nullable UTF8String inFeed, List<InternalRow> inTable) {
  private static final long TABLE = Long.MAX_VALUE;
  private static final JsonFactory JSON = new JsonFactory();

  private record Stretch(String topic, int partition, long from, long to) implements Serializable {}

  /** Every key of a snapshot, or of the feed below these offsets, in that many parts. */
  static JavaRDD<Comparison> of(
      StageContext context, Feed feed, JavaRDD<Change> snapshot, List<Long> ends, int parts) {
    StructType columns = feed.read();
    boolean debezium = feed.debezium();
    JavaRDD<InternalRow> rows =
        snapshot.mapPartitions(changes -> {
          UnsafeProjection packed = UnsafeProjection.create(columns);
          return Pass.<Change>of(changes)
              .map(row ->
                  new ByKey.Item(TABLE, packed.apply(row.after()).copy().getBytes()).of(row.key()))
              .inTask();
        });
    return ByKey.group(context.spark(), rows.union(records(context, ends)), parts, TABLE)
        .map(group -> of(group, columns.size(), debezium));
  }

  private static JavaRDD<InternalRow> records(StageContext context, List<Long> ends) {
    Topics topics = context.around().topics();
    Topics.Description topic =
        topics.find(context.stage().outputTopic().orElseThrow()).orElseThrow();
    List<Long> starts = topics.starts(topic);
    List<Stretch> stretches =
        IntStream.range(0, ends.size())
            .mapToObj(p -> new Stretch(topic.name(), p, starts.get(p), ends.get(p)))
            .toList();
    Kafka kafka = context.around().kafka();
    return Tasks.deal(
        context.spark(), stretches, stretches.size(), stretch -> read(kafka, stretch));
  }

  private static Pass<InternalRow> read(Kafka kafka, Stretch stretch) {
    PartitionScan scan = new PartitionScan(kafka, stretch.topic(), stretch.partition());
    scan.seek(stretch.from());
    return new Pass<>() {
      @Override
      public @Nullable InternalRow next() {
        var record = scan.next(stretch.to());
        while (record != null && record.key() == null) {
          record = scan.next(stretch.to());
        }
        return record == null
            ? null
            : new ByKey.Item(record.offset(), Kafka.bytes(record.value()))
                .of(UTF8String.fromBytes(Kafka.bytes(record.key())));
      }

      @Override
      public void close() {
        scan.close();
      }
    };
  }

  private static Comparison of(ByKey.Group group, int columns, boolean debezium) {
    byte[] value = null;
    List<InternalRow> rows = new ArrayList<>(1);
    for (ByKey.Item item : group.items()) {
      if (item.place() == TABLE) {
        rows.add(requireNonNull(item.row(columns)));
      } else {
        value = item.content();
      }
    }
    return new Comparison(
        group.key(),
        value == null ? null : debezium ? after(value) : UTF8String.fromBytes(value),
        rows);
  }

  /** The table's row. Of several, the one that the feed has, or else one that belongs there. */
  @Nullable InternalRow row(RowText text) {
    if (inTable.size() < 2) {
      return inTable.isEmpty() ? null : inTable.get(0);
    }
    Bytes buffer = new Bytes(256);
    List<InternalRow> chosen = inTable.stream().filter(text::belongs).toList();
    return chosen.stream()
        .filter(row -> text.write(row, buffer).equals(inFeed))
        .findFirst()
        .orElse(chosen.isEmpty() ? inTable.get(0) : chosen.get(0));
  }

  /** The row that an envelope leaves, just as it is spelled there. */
  private static @Nullable UTF8String after(byte[] envelope) {
    try (JsonParser parser = JSON.createParser(envelope)) {
      parser.nextToken();
      for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
        boolean found = parser.nextToken() == JsonToken.START_OBJECT && field.equals("after");
        int from = (int) parser.currentTokenLocation().getByteOffset();
        parser.skipChildren();
        if (found) {
          return UTF8String.fromBytes(
              envelope, from, (int) parser.currentLocation().getByteOffset() - from);
        }
      }
      return null;
    } catch (IOException notOurs) {
      // Something else wrote it. An object that equals no row gets it overwritten or deleted.
      return UTF8String.fromString("{ }");
    }
  }
}
