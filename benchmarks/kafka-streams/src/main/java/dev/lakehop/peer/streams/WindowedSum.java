package dev.lakehop.peer.streams;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.state.Stores;

/**
 * The revenue of each minute and region, in Kafka Streams. It ends once it has summed every row.
 */
public final class WindowedSum {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  /** After a repartition, a thread that runs ahead would make the other's rows late. */
  private static final Duration GRACE = Duration.ofDays(7);

  private WindowedSum() {}

  public static void main(String[] arguments) {
    LongAdder summed = new LongAdder();
    long rows = Long.parseLong(setting("ROWS"));
    try (KafkaStreams streams = new KafkaStreams(topology(summed), properties())) {
      streams.start();
      while (summed.sum() < rows) {
        if (streams.state().hasStartedOrFinishedShuttingDown()) {
          throw new IllegalStateException("Kafka Streams has stopped");
        }
        LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
      }
    }
  }

  private static Topology topology(LongAdder summed) {
    Serde<Sale> sales =
        Serdes.serdeFrom(
            (topic, sale) -> {
              throw new UnsupportedOperationException("orders are only read");
            },
            (topic, bytes) -> Sale.parse(bytes));
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream(
            setting("EVENTS"),
            Consumed.with(Serdes.ByteArray(), sales)
                .withTimestampExtractor((record, previous) -> ((Sale) record.value()).millis()))
        .map((key, sale) -> KeyValue.pair(sale.region(), sale.cents()))
        .groupByKey(Grouped.with(Serdes.String(), Serdes.Long()))
        .windowedBy(TimeWindows.ofSizeAndGrace(MINUTE, GRACE))
        .aggregate(
            () -> new Total(0, 0),
            (region, cents, total) -> {
              summed.increment();
              return total.plus(cents);
            },
            Materialized.<String, Total>as(
                    Stores.inMemoryWindowStore("sums", GRACE.plus(MINUTE), MINUTE, false))
                .withKeySerde(Serdes.String())
                .withValueSerde(Total.serde()))
        .toStream()
        .map(WindowedSum::json)
        .to(setting("SUMS"), Produced.with(Serdes.String(), Serdes.String()));
    return builder.build();
  }

  private static KeyValue<String, String> json(Windowed<String> group, Total total) {
    String key =
        "{\"minute\":\"" + group.window().startTime() + "\",\"region\":\"" + group.key() + "\"";
    return KeyValue.pair(
        key + "}",
        key
            + ",\"revenue\":"
            + BigDecimal.valueOf(total.cents(), 2)
            + ",\"n\":"
            + total.count()
            + "}");
  }

  private static Properties properties() {
    Properties properties = new Properties();
    properties.setProperty("application.id", setting("NAME"));
    properties.setProperty("bootstrap.servers", setting("KAFKA"));
    properties.setProperty("state.dir", "state");
    properties.setProperty("num.stream.threads", setting("PARTITIONS"));
    properties.setProperty("processing.guarantee", "exactly_once_v2");
    properties.setProperty("commit.interval.ms", "1000");
    properties.setProperty("statestore.cache.max.bytes", Integer.toString(256 << 20));
    properties.setProperty("producer.transaction.timeout.ms", "60000");
    properties.setProperty("producer.compression.type", "lz4");
    properties.setProperty("producer.batch.size", "262144");
    properties.setProperty("consumer.max.poll.records", "10000");
    properties.setProperty("consumer.max.partition.fetch.bytes", Integer.toString(8 << 20));
    properties.setProperty("consumer.receive.buffer.bytes", Integer.toString(4 << 20));
    // Its own topics carry event times, which may be long past.
    properties.setProperty("topic.retention.ms", "-1");
    return properties;
  }

  private static String setting(String name) {
    return requireNonNull(System.getenv("BENCHMARK_" + name), name);
  }
}
