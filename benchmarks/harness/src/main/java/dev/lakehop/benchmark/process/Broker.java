package dev.lakehop.benchmark.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** The Kafka broker that all systems share, on loopback and with Kafka's default flushing. */
public final class Broker implements AutoCloseable {
  /** Every topic has a partition for each core. */
  public static final int PARTITIONS = Runtime.getRuntime().availableProcessors();

  private static final Pattern SERVING = Pattern.compile("127\\.0\\.0\\.1:\\d+");

  private final Child process;
  private final String address;
  private final Admin admin;

  public Broker(Programs programs, Path data) throws IOException {
    // A first call builds Lakehop, for longer than one would wait for a broker.
    new Child(programs.lakehop(List.of("--help")), programs.log("build")).finish();
    Path log = programs.log("broker");
    ProcessBuilder command =
        programs.lakehop(List.of("broker", "--no-sync", "--port", "0", "--data", data.toString()));
    command.environment().remove("JAVA_OPTS");
    process = new Child(command, log);
    Waiting.until("the broker", process, () -> addressIn(log).isPresent());
    address = addressIn(log).orElseThrow();
    admin = Admin.create(Map.of("bootstrap.servers", address));
    warmUp();
  }

  /** A broker that has done nothing yet would be slow for whichever system comes first. */
  private void warmUp() {
    String topic = "warm_" + System.nanoTime();
    create(topic);
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            address,
            "compression.type",
            "lz4",
            "transactional.id",
            topic,
            "retry.backoff.ms",
            2);
    try (var producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      producer.initTransactions();
      for (int round = 0; round < 100; round++) {
        producer.beginTransaction();
        for (int i = 0; i < 5000; i++) {
          var _ = producer.send(new ProducerRecord<>(topic, Integer.toString(i), topic));
        }
        producer.commitTransaction();
      }
    }
    deleteAll(topic::equals);
  }

  private static Optional<String> addressIn(Path log) {
    try {
      return SERVING
          .matcher(Files.readString(log))
          .results()
          .map(found -> found.group())
          .findFirst();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String address() {
    return address;
  }

  public void create(String topic) {
    Map<String, String> settings =
        Map.of("retention.ms", "-1", "file.delete.delay.ms", "0", "max.message.bytes", "16777216");
    await(
        admin
            .createTopics(List.of(new NewTopic(topic, PARTITIONS, (short) 1).configs(settings)))
            .all());
  }

  public void deleteAll(Predicate<String> topics) {
    await(
        admin
            .deleteTopics(await(admin.listTopics().names()).stream().filter(topics).toList())
            .all());
  }

  /** How far the topic is committed: its records, and a marker for each transaction. */
  public long length(String topic) {
    Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
    partitions(topic).forEach(partition -> ends.put(partition, OffsetSpec.latest()));
    return await(
            admin.listOffsets(ends, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED)).all())
        .values()
        .stream()
        .mapToLong(end -> end.offset())
        .sum();
  }

  /** A producer that sends when a batch is full, or when it is flushed. */
  public KafkaProducer<String, String> producer() {
    return new KafkaProducer<>(
        Map.of(
            "bootstrap.servers",
            address,
            "compression.type",
            "lz4",
            "batch.size",
            262_144,
            "linger.ms",
            5_000),
        new StringSerializer(),
        new StringSerializer());
  }

  /** A consumer of the topic's committed records, from the first. */
  public KafkaConsumer<String, String> consumer(String topic) {
    KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                address,
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest",
                "max.poll.records",
                20_000,
                "max.partition.fetch.bytes",
                8 << 20,
                "receive.buffer.bytes",
                -1),
            new StringDeserializer(),
            new StringDeserializer());
    consumer.assign(partitions(topic));
    return consumer;
  }

  /** Gives the key and value of each committed record. */
  public void read(String topic, BiConsumer<String, String> records) {
    long length = length(topic);
    try (KafkaConsumer<String, String> consumer = consumer(topic)) {
      while (partitions(topic).stream().mapToLong(consumer::position).sum() < length) {
        consumer
            .poll(Duration.ofMillis(100))
            .forEach(record -> records.accept(record.key(), record.value()));
      }
    }
  }

  private static List<TopicPartition> partitions(String topic) {
    return IntStream.range(0, PARTITIONS).mapToObj(p -> new TopicPartition(topic, p)).toList();
  }

  private static <T> T await(KafkaFuture<T> answer) {
    return answer.toCompletionStage().toCompletableFuture().join();
  }

  @Override
  public void close() {
    admin.close();
    process.close();
  }
}
