package dev.lakehop.streaming.host;

import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.stage.RunningStage;
import io.micrometer.core.instrument.Gauge;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.common.KafkaException;

/**
 * Finds stages that are stuck: for a long time their loop has not turned and none of their tasks
 * has ended. Time without a broker does not count, since a restart would not bring it back.
 */
public final class Watchdog implements AutoCloseable {
  private static final Duration LONGEST_TICK = Duration.ofSeconds(5);
  private static final int BROKER_TIMEOUT_MS = 3000;

  private record Seen(List<Long> signs, long nanos) {}

  private final StageHost host;
  private final Duration limit;
  private final Map<RunningStage, Seen> seen = new HashMap<>();
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "watchdog"));
  private volatile List<RunningStage> stuck = List.of();
  private volatile boolean brokerAnswers = true;

  public Watchdog(StageHost host, Duration limit) {
    this.host = host;
    this.limit = limit;
    for (RunningStage stage : host.stages()) {
      Gauge.builder("lakehop.stage.running", () -> isRunning(stage) ? 1 : 0)
          .description("1 while the stage's query runs and is not stuck")
          .tags(host.labels(stage.stage()))
          .register(host.around().meters());
    }
    Gauge.builder("lakehop.kafka.reachable", () -> brokerAnswers ? 1 : 0)
        .description("1 while a broker answers")
        .tags(host.labels())
        .register(host.around().meters());
    long tick = Math.max(10, Math.min(limit.toMillis() / 10, LONGEST_TICK.toMillis()));
    var _ = thread.scheduleWithFixedDelay(this::look, tick, tick, TimeUnit.MILLISECONDS);
  }

  /** What is wrong, a line for each stage. */
  public List<String> complaints() {
    List<String> lines = new ArrayList<>();
    for (RunningStage stage : host.stages()) {
      if (stage.ended().isCompletedExceptionally()) {
        lines.add(stage.stage().title() + " has failed");
      } else if (stuck.contains(stage)) {
        lines.add(stage.stage().title() + " is stuck");
      }
    }
    return lines;
  }

  private boolean isRunning(RunningStage stage) {
    return stage.ready().getNow(false) && !stage.ended().isDone() && !stuck.contains(stage);
  }

  private void look() {
    brokerAnswers = askBroker();
    List<RunningStage> found = host.stages().stream().filter(this::isStuck).toList();
    for (RunningStage stage : found) {
      if (!stuck.contains(stage)) {
        host.around()
            .err()
            .printf(
                "%s: no progress for %d seconds, so /healthz fails. If its tasks rightly take"
                    + " longer, raise --stuck-after%n",
                stage.stage().name(), limit.toSeconds());
      }
    }
    stuck = found;
  }

  private boolean isStuck(RunningStage stage) {
    Seen now = new Seen(stage.signsOfLife(), System.nanoTime());
    Seen last = seen.get(stage);
    if (last == null || !brokerAnswers || !last.signs().equals(now.signs())) {
      seen.put(stage, now);
      return false;
    }
    return !now.signs().isEmpty() && now.nanos() - last.nanos() > limit.toNanos();
  }

  private boolean askBroker() {
    try {
      var soon = new DescribeClusterOptions().timeoutMs(BROKER_TIMEOUT_MS);
      return !Kafka.await(host.around().topics().admin().describeCluster(soon).nodes()).isEmpty();
    } catch (KafkaException e) {
      return false;
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
