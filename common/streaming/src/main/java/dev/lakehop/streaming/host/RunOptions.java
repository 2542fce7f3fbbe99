package dev.lakehop.streaming.host;

import static java.util.stream.Collectors.joining;

import dev.lakehop.pipeline.Address;
import dev.lakehop.pipeline.InvalidPipeline;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Problem;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.streaming.cluster.Elasticity;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.stage.Surroundings;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code lakehop run} and of each service's own program, and the run itself. */
public final class RunOptions {
  @Option(names = "--drain", description = "Take what is there now through every stage, and end.")
  private boolean drain;

  @Option(
      names = "--http",
      paramLabel = "HOST:PORT",
      description = "Serve the status page, /metrics, /healthz, /readyz and /rows/STAGE.")
  private @Nullable Address http;

  @Option(
      names = "--stuck-after",
      paramLabel = "DURATION",
      description = "Fail /healthz when a stage has made no progress for this long (default: 15m).")
  private Duration stuckAfter = Duration.ofMinutes(15);

  /** For the command line to fill in. */
  public RunOptions() {}

  public RunOptions(boolean drain, @Nullable Address http) {
    this.drain = drain;
    this.http = http;
  }

  /**
   * Checks the stages, then runs them until they have drained or the process is told to stop.
   *
   * @param broker gives the client properties; it is asked once the stages have passed their checks
   */
  public void run(
      Services services,
      Pipeline pipeline,
      List<Stage> stages,
      Supplier<Map<String, String>> broker) {
    Supplier<SparkSession> spark = services.spark(pipeline, stages);
    // Spark takes seconds to start, and so does meeting the broker.
    CompletableFuture<SparkSession> starting =
        CompletableFuture.supplyAsync(spark, task -> new Thread(task, "spark-start").start());
    List<Problem> problems = new Checks(services, pipeline, spark).of(stages);
    if (!problems.isEmpty()) {
      throw new InvalidPipeline(problems);
    }
    PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    var _ =
        starting.thenAccept(session -> Elasticity.start(session.sparkContext(), meters, stages));
    Kafka kafka = new Kafka(broker.get());
    try (Topics topics = new Topics(kafka)) {
      Surroundings around =
          new Surroundings(pipeline, kafka, topics, spark, meters, System.out, System.err);
      StageHost host = new StageHost(around, services, stages, drain);
      Signals.onStop(host::stop);
      try (Endpoints endpoints =
          http == null ? null : new Endpoints(http, host, meters, stuckAfter)) {
        if (endpoints != null) {
          System.err.printf("The status page is at http://%s/%n", http);
        }
        if (!drain) {
          System.err.printf(
              "Running %s. Ctrl-C stops.%n",
              stages.stream().map(Stage::name).collect(joining(", ")));
        }
        host.run();
      }
    }
  }
}
