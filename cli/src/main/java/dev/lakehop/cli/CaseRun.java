package dev.lakehop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.pipeline.Export;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.TestCase;
import dev.lakehop.pipeline.Write;
import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.codec.JsonWriter;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.deadletter.DeadLetterLog;
import dev.lakehop.streaming.host.Services;
import dev.lakehop.streaming.host.StageHost;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.Pause;
import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.ledger.Json;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.streaming.stage.Surroundings;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;

/** Takes one test case through the real stage, in a {@link Sandbox}. */
final class CaseRun {
  private final Services services = Services.installed();
  private final TestCase test;
  private final Surroundings around;
  private final Stage stage;

  /** The stage that takes the input: for an export, the writer of its table. */
  private final Stage fed;

  private CaseRun(TestCase test, Surroundings around) {
    this.test = test;
    this.around = around;
    stage = around.pipeline().stage(test.stage().name());
    fed =
        stage instanceof Export
            ? around.pipeline().upstreamOf(stage).stream()
                .findFirst()
                .orElseThrow(() ->
                    test.mistake("an export can be tested only if the pipeline writes its table"))
            : stage;
  }

  /** Nothing if the case passes. */
  static List<String> differences(TestCase test, Pipeline sandbox, Supplier<SparkSession> spark)
      throws IOException {
    Kafka kafka = new Kafka(sandbox.kafka());
    PrintStream quiet = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
    try (Topics topics = new Topics(kafka)) {

      try {
        return new CaseRun(
                test,
                new Surroundings(
                    sandbox, kafka, topics, spark, new SimpleMeterRegistry(), quiet, quiet))
            .run();
      } finally {
        Kafka.await(
            topics.admin().deleteTopics(Kafka.await(topics.admin().listTopics().names())).all());
        while (!Kafka.await(topics.admin().listTopics().names()).isEmpty()) {
          Pause.of(Duration.ofMillis(10));
        }
      }
    }
  }

  private List<String> run() throws IOException {
    for (Ingest ingest : around.pipeline().stages(Ingest.class)) {
      Files.createDirectories(inbox(ingest));
    }
    drain(around.pipeline().stages());
    for (int i = 0; i < test.batches().size(); i++) {
      feed(test.batches().get(i), i);
      drain(List.of(fed, stage));
    }
    List<DeadLetter> letters = new ArrayList<>();
    new DeadLetterLog(around.pipeline(), around.kafka(), around.topics())
        .forEachWaiting((name, letter) -> letters.add(letter));
    Expectation expected = new Expectation(test, around.pipeline().timezone());
    return Stream.concat(compareRows(expected).stream(), expected.ofDeadLetters(letters).stream())
        .toList();
  }

  private void drain(List<Stage> stages) {
    new StageHost(around, services, stages, true).run();
  }

  private static Path inbox(Ingest ingest) {
    return ((Ingest.Folder) ingest.from()).path().local().orElseThrow();
  }

  private void feed(List<String> lines, int number) throws IOException {
    if (fed instanceof Ingest ingest) {
      Files.write(inbox(ingest).resolve("batch-" + number), lines);
      return;
    }
    String topic = fed.inputTopic().orElseThrow();
    try (KafkaProducer<byte[], byte[]> producer = around.kafka().producer(null)) {
      // A compacted topic needs some key, and a stage reads the real one from the value.
      var sent =
          lines.stream()
              .map(line ->
                  producer.send(new ProducerRecord<>(topic, 0, new byte[0], line.getBytes(UTF_8))))
              .toList();
      producer.flush();
      sent.forEach(Kafka::await);
    }
  }

  /** Spark's own JSON would cut times to the millisecond. */
  private static List<String> asJson(Dataset<Row> table) {
    JsonWriter writer = new JsonWriter(table.schema());
    Bytes json = new Bytes(256);
    List<String> rows = new ArrayList<>();
    for (InternalRow row : table.queryExecution().executedPlan().executeCollect()) {
      writer.writeRow(row, json.clear());
      rows.add(json.toString());
    }
    return rows;
  }

  private List<String> compareRows(Expectation expected) {
    if (stage instanceof Write write) {
      Dataset<Row> table = PipelineTables.read(around, write);
      return expected.ofRows(table.schema(), asJson(table));
    }
    String topic = stage.outputTopic().orElseThrow();
    Shape shape = StageContext.observing(around, stage, "test").shapeOf(topic);
    return expected.ofRows(
        shape.recordColumns(),
        switch (shape.content()) {
          case UPDATES -> TopicRows.applied(around, topic);
          case TEXT ->
              TopicRows.sent(around, topic).stream()
                  .map(line -> Json.write(Map.of("value", line)))
                  .toList();
          default -> TopicRows.sent(around, topic);
        });
  }
}
