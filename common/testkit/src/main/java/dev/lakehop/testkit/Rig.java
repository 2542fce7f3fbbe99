package dev.lakehop.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Problem;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.parse.PipelineFile;
import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.deadletter.DeadLetterLog;
import dev.lakehop.streaming.host.Checks;
import dev.lakehop.streaming.host.Services;
import dev.lakehop.streaming.host.StageHost;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.PartitionScan;
import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.ledger.Counts;
import dev.lakehop.streaming.ledger.Transactions;
import dev.lakehop.streaming.spark.Sessions;
import dev.lakehop.streaming.stage.Flow;
import dev.lakehop.streaming.stage.Reset;
import dev.lakehop.streaming.stage.Resets;
import dev.lakehop.streaming.stage.RunningStage;
import dev.lakehop.streaming.stage.Service;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.streaming.stage.Surroundings;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * One test's pipeline, run in this JVM on a real broker and real Spark. Each rig has a name of its
 * own, which stands for {@code $} at the start of a topic's name: {@code $orders}.
 */
public final class Rig implements AutoCloseable {
  private final String name = "t" + UUID.randomUUID().toString().substring(0, 8);
  private final Path folder;
  private final Services services;
  private final Kafka kafka = TestBroker.kafka();
  private final Topics topics = new Topics(kafka);
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final List<RunningStage> started = new ArrayList<>();

  public Rig(Path folder, Service<?>... services) {
    this.folder = folder;
    this.services = Services.of(services);
  }

  /** Writes the pipeline file: this YAML, with a name and the broker added at its end. */
  public Rig pipeline(String yaml) {
    write(
        "pipeline.yaml",
        named(yaml)
            + "\nname: %s\nkafka: {bootstrap.servers: '%s'}\n"
                .formatted(name, TestBroker.address()));
    return this;
  }

  public Pipeline pipeline() {
    return PipelineFile.read(folder.resolve("pipeline.yaml")).pipeline();
  }

  /** The text with this rig's name in each {@code $topic}. */
  public String named(String text) {
    return text.replaceAll("\\$(?=[a-z])", name + "_");
  }

  /** Writes a file below the pipeline's folder. */
  public Path write(String file, String content) {
    try {
      Path path = folder.resolve(file);
      Files.createDirectories(path.getParent());
      return Files.writeString(path, content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The session that all tests of this JVM share. */
  public SparkSession spark() {
    Map<String, String> settings = new HashMap<>(Map.of("spark.sql.session.timeZone", "UTC"));
    services.all().forEach(service -> settings.putAll(service.sparkSettings()));
    settings.put("spark.master", "local[2,4]");
    return Sessions.start("tests", settings);
  }

  public Surroundings surroundings() {
    return new Surroundings(
        pipeline(),
        kafka,
        topics,
        this::spark,
        new SimpleMeterRegistry(),
        new PrintStream(out, true, UTF_8),
        new PrintStream(err, true, UTF_8));
  }

  /** A read-only context of a stage, for its lag, its audit and its ledger. */
  public StageContext observe(String stage) {
    awaitMarkers();
    Stage observed = pipeline().stage(stage);
    return StageContext.observing(surroundings(), observed, services.of(observed).name());
  }

  /** The mistakes that the services find with no broker. */
  public List<Problem> check() {
    return new Checks(services, pipeline(), this::spark).of(pipeline().stages());
  }

  /** Drains the stages named, or all. */
  public void drain(String... stages) {
    Surroundings around = surroundings();
    List<Stage> chosen =
        stages.length == 0
            ? around.pipeline().stages()
            : Stream.of(stages).map(around.pipeline()::stage).toList();
    drain(new StageHost(around, services, chosen, true));
  }

  private void drain(StageHost host) {
    try {
      host.run();
    } finally {
      awaitMarkers();
    }
  }

  /** Drains a stage whose flow the test has altered. */
  public void drainAltered(String stage, UnaryOperator<Flow<?>> alteration) {
    Surroundings around = surroundings();
    Stage chosen = around.pipeline().stage(stage);
    Services altered = Services.of(new Altered<>(services.of(chosen), alteration));
    drain(new StageHost(around, altered, List.of(chosen), true));
  }

  /** Runs a stage that dies between its first batch's output and the record of it. */
  public void crashAfterOutput(String stage) {
    try {
      drainAltered(stage, Crashing::afterOutput);
    } catch (LakehopException e) {
      if (String.valueOf(e.getMessage()).endsWith(Crashing.MESSAGE)) {
        return;
      }
      throw e;
    }
    throw new AssertionError("stage " + stage + " had no batch to crash in");
  }

  /** Starts a stage, and returns once it is ready or has ended. */
  public RunningStage start(String stage) {
    Surroundings around = surroundings();
    RunningStage running = new RunningStage(around, around.pipeline().stage(stage), false);
    started.add(running);
    running.start(services.of(running.stage()));
    if (!running.ready().join()) {
      running.ended().join();
    }
    return running;
  }

  /** Resets a stage, accepting any loss, and tells what was done. */
  public Reset reset(String stage) {
    Surroundings around = surroundings();
    Stage stopped = around.pipeline().stage(stage);
    return Resets.apply(around, services.of(stopped), stopped, true);
  }

  /** Asks for every stage's dead letters to be tried again. */
  public void replay() {
    DeadLetterLog log = new DeadLetterLog(pipeline(), kafka, topics);
    log.requestReplay(stage -> true);
  }

  /** The dead letters that have not been replayed. */
  public List<DeadLetter> deadLetters() {
    awaitMarkers();
    List<DeadLetter> letters = new ArrayList<>();
    new DeadLetterLog(pipeline(), kafka, topics)
        .forEachWaiting((stage, letter) -> letters.add(letter));
    return letters;
  }

  /** Writes to a topic, which must exist, as an outside producer. */
  public void produce(String topic, List<Message> messages) {
    produce(topic, null, messages);
  }

  /** Writes to one partition, or by key if that is null. */
  public void produce(String topic, @Nullable Integer partition, List<Message> messages) {
    try (KafkaProducer<byte[], byte[]> producer = kafka.producer(null)) {
      var sent =
          messages.stream()
              .map(m ->
                  producer.send(
                      new ProducerRecord<>(
                          named(topic), partition, bytes(m.key()), bytes(m.value()))))
              .toList();
      producer.flush();
      sent.forEach(Kafka::await);
    }
  }

  /** Deletes a topic, and returns once it is gone. */
  public void delete(String topic) {
    Kafka.await(topics.admin().deleteTopics(List.of(named(topic))).all());
    await().until(() -> topics.find(named(topic)).isEmpty());
  }

  /** Removes the start of a topic's first partition, as retention does. */
  public void removeBefore(String topic, long offset) {
    TopicPartition first = new TopicPartition(named(topic), 0);
    Kafka.await(
        topics.admin().deleteRecords(Map.of(first, RecordsToDelete.beforeOffset(offset))).all());
  }

  /** A topic's committed records, partition by partition. */
  public List<Message> records(String topic) {
    awaitMarkers();
    List<Message> messages = new ArrayList<>();
    topics
        .find(named(topic))
        .ifPresent(info ->
            PartitionScan.readAll(
                kafka,
                topics,
                info,
                r -> messages.add(new Message(text(r.key()), text(r.value())))));
    return messages;
  }

  /** The records left after applying a topic's updates and deletes. */
  public List<Message> applied(String topic) {
    Map<@Nullable String, Message> latest = new LinkedHashMap<>();
    records(topic).forEach(message -> latest.put(message.key(), message));
    return latest.values().stream().filter(message -> message.value() != null).toList();
  }

  public Topics topics() {
    return topics;
  }

  /** What the stages have printed as results. */
  public String out() {
    return out.toString(UTF_8);
  }

  /** What the stages have said. */
  public String err() {
    return err.toString(UTF_8);
  }

  /**
   * Readers see a transaction a moment after its commit returns, and only a stage that ends well
   * waits for that.
   */
  private void awaitMarkers() {
    new Transactions(topics.admin(), "").awaitMarkers();
  }

  private static byte @Nullable [] bytes(@Nullable String text) {
    return text == null ? null : text.getBytes(UTF_8);
  }

  private static @Nullable String text(@Nullable ByteBuffer bytes) {
    return bytes == null ? null : UTF_8.decode(bytes).toString();
  }

  @Override
  public void close() {
    started.forEach(RunningStage::stop);
    started.forEach(stage -> stage.ended().exceptionally(failure -> Counts.NONE).join());
    topics.close();
  }
}
