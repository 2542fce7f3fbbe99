package dev.lakehop.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lakehop.broker.EmbeddedBroker;
import dev.lakehop.pipeline.Address;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.streaming.host.Endpoints;
import dev.lakehop.streaming.host.Services;
import dev.lakehop.streaming.host.StageHost;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.stage.Service;
import dev.lakehop.streaming.stage.Surroundings;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an operator sees of a running stage: metrics, health and its consumer group. */
class MonitoringTest {
  private static final Duration STUCK_AFTER = Duration.ofSeconds(1);

  @TempDir Path folder;
  @AutoClose Rig rig;
  private final CompletableFuture<Boolean> sinkMayWrite = new CompletableFuture<>();
  private final HttpClient http = HttpClient.newHttpClient();
  private StageHost host;
  private Endpoints endpoints;
  private CompletableFuture<Void> running;
  private int port;

  @BeforeEach
  void writePipeline() {
    rig = new Rig(folder, new CopyService()).pipeline(CopyService.PIPELINE.formatted("int"));
  }

  private void start(Kafka kafka, Topics topics) throws IOException {
    PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    Pipeline pipeline = rig.pipeline();
    Surroundings around =
        new Surroundings(pipeline, kafka, topics, rig::spark, meters, System.out, System.err);
    Service<?> held = new CopyService(sinkMayWrite::join);
    host = new StageHost(around, Services.of(held), pipeline.stages(), false);
    port = Ports.free();
    endpoints = new Endpoints(new Address("127.0.0.1", port), host, meters, STUCK_AFTER);
    running = CompletableFuture.runAsync(host::run, task -> new Thread(task).start());
    soon().until(() -> get("/readyz").statusCode() == 200);
  }

  private void stop() {
    sinkMayWrite.complete(true);
    host.stop();
    running.join();
    endpoints.close();
  }

  private static ConditionFactory soon() {
    return await().atMost(Duration.ofMinutes(1));
  }

  private HttpResponse<String> get(String path) throws IOException, InterruptedException {
    URI uri = URI.create("http://127.0.0.1:" + port + path);
    return http.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString());
  }

  private double metric(String start) throws IOException, InterruptedException {
    return get("/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith(start) && line.contains("service=\"copy\",stage=\"copy\""))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .reduce(Double::sum)
        .orElseThrow();
  }

  private static List<Message> rows(int count) {
    return IntStream.range(0, count)
        .mapToObj(id -> new Message(String.valueOf(id), "{\"id\":%d}".formatted(id)))
        .toList();
  }

  @Test
  void aStuckStageIsUnhealthyAndLagsUntilItMovesAgain() throws Exception {
    start(TestBroker.kafka(), rig.topics());
    try {
      rig.produce("$in", rows(10));
      soon().until(() -> get("/healthz").body().equals("aggregate \"copy\" is stuck\n"));
      assertThat(get("/healthz").statusCode()).isEqualTo(503);
      rig.produce("$in", List.of(new Message("0", "not json")));
      soon().until(() -> metric("lakehop_lag_records") == 11 && metric("lakehop_lag_seconds") > 1);

      sinkMayWrite.complete(true);
      soon().until(() -> metric("lakehop_rows_read_total") == 11);
      soon().until(() -> metric("lakehop_lag_seconds") == 0 && groupPosition() == 11);
      soon().until(() -> get("/healthz").statusCode() == 200);
      assertThat(metric("lakehop_lag_records")).isZero();
      assertThat(metric("lakehop_rows_written_total")).isEqualTo(10);
      assertThat(metric("lakehop_dead_letters_total")).isEqualTo(1);
      assertThat(metric("jvm_memory_used_bytes")).isPositive();
    } finally {
      stop();
    }
  }

  @Test
  void aStageThatWaitsForItsBrokerIsHealthy() throws Exception {
    var settings = new EmbeddedBroker.Settings(Ports.free(), false);
    EmbeddedBroker broker = EmbeddedBroker.join(folder.resolve("broker"), settings);
    Kafka kafka = new Kafka(broker.clientProperties());
    try (Topics topics = new Topics(kafka)) {
      start(kafka, topics);
      broker.close();
      soon().until(() -> metric("lakehop_kafka_reachable") == 0);
      soon().during(STUCK_AFTER.multipliedBy(4)).until(() -> get("/healthz").statusCode() == 200);
      try (EmbeddedBroker back = EmbeddedBroker.join(folder.resolve("broker"), settings)) {
        soon().until(() -> metric("lakehop_kafka_reachable") == 1);
        stop();
      }
    }
  }

  @Test
  void aDrainedStageLeavesItsGroupAtTheEndOfTheTopic() {
    rig.drain();
    rig.produce("$in", rows(1200));
    rig.drain();

    assertThat(groupPosition()).isEqualTo(1200);
  }

  private long groupPosition() {
    String group = rig.pipeline().name() + ".copy";
    return Kafka.await(
            rig.topics().admin().listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
        .values()
        .stream()
        .mapToLong(position -> position.offset())
        .sum();
  }
}
