package dev.lakehop.streaming.cluster;

import static dev.lakehop.streaming.cluster.ClusterSettings.ELASTIC;

import dev.lakehop.pipeline.Stage;
import dev.lakehop.streaming.kafka.Pause;
import dev.lakehop.streaming.spark.Seqs;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.ExecutorAllocationClient;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.slf4j.LoggerFactory;

/**
 * Adds and removes executors by the stages' lag. It takes the place of Spark's own dynamic
 * allocation, which judges by queued tasks and idle executors: small batches never queue, and a
 * trickle of them keeps every executor from being idle.
 */
public final class Elasticity {
  private static final Duration TICK = Duration.ofMillis(500);

  private final SparkContext spark;
  private final MeterRegistry meters;
  private final List<Stage> stages;
  private final ExecutorTarget target;
  private int asked = -1;

  private Elasticity(SparkContext spark, MeterRegistry meters, List<Stage> stages) {
    this.spark = spark;
    this.meters = meters;
    this.stages = stages;
    SparkConf conf = spark.getConf();
    target =
        new ExecutorTarget(
            conf.getInt(ELASTIC + "minExecutors", 1),
            conf.getInt(ELASTIC + "maxExecutors", 1),
            Duration.ofSeconds(conf.getTimeAsSeconds(ELASTIC + "schedulerBacklogTimeout")),
            Duration.ofSeconds(conf.getTimeAsSeconds(ELASTIC + "executorIdleTimeout")),
            System.nanoTime());
  }

  /** Takes over for as long as the context lives, if dynamic allocation is on. */
  public static void start(SparkContext spark, MeterRegistry meters, List<Stage> stages) {
    if (spark.executorAllocationManager().isDefined()) {
      spark.executorAllocationManager().get().stop();
      Thread thread = new Thread(new Elasticity(spark, meters, stages)::follow, "elasticity");
      thread.setDaemon(true);
      thread.start();
    }
  }

  private void follow() {
    while (!spark.isStopped()) {
      try {
        adjust();
      } catch (Exception e) {
        // Spark throws checked exceptions while its master is away. The next turn asks again.
        LoggerFactory.getLogger(Elasticity.class).warn("Cannot change the executors", e);
      }
      Pause.of(TICK);
    }
  }

  private void adjust() {
    ExecutorAllocationClient cluster = (ExecutorAllocationClient) spark.schedulerBackend();
    List<String> running =
        Seqs.list(cluster.getExecutorIds()).stream()
            .filter(cluster::isExecutorActive)
            .sorted(Comparator.<String>comparingLong(Long::parseLong).reversed())
            .toList();
    int wanted = target.next(lag(), running.size(), System.nanoTime());
    if (wanted != asked
        && spark.requestTotalExecutors(
            wanted, 0, scala.collection.immutable.Map$.MODULE$.empty())) {
      if (asked > 0) {
        System.err.printf("Going from %d to %d executors.%n", asked, wanted);
      }
      asked = wanted;
    }
    if (running.size() > wanted) {
      // The newest go, having the least state. One that is in a task is left for a later turn.
      cluster.killExecutors(
          Seqs.of(running.subList(0, running.size() - wanted)), false, false, false);
    }
  }

  /** The longest lag of any stage, less the wait that the stage has asked for. */
  private Duration lag() {
    return stages.stream()
        .flatMap(stage ->
            meters.find("lakehop.lag.seconds").tag("stage", stage.name()).gauges().stream()
                .map(lag -> Duration.ofMillis((long) (lag.value() * 1000)))
                .map(lag -> lag.minus(stage.settings().every())))
        .max(Comparator.naturalOrder())
        .orElse(Duration.ZERO);
  }
}
