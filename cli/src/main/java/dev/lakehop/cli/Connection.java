package dev.lakehop.cli;

import dev.lakehop.broker.EmbeddedBroker;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.UsageException;
import dev.lakehop.streaming.deadletter.DeadLetterLog;
import dev.lakehop.streaming.host.Services;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.stage.Failures;
import dev.lakehop.streaming.stage.Surroundings;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A command's way to the pipeline's broker, which is the embedded one if the file names none. */
final class Connection implements AutoCloseable {
  private final Pipeline pipeline;
  private @Nullable EmbeddedBroker embedded;
  private @Nullable Surroundings around;

  Connection(Pipeline pipeline) {
    this.pipeline = pipeline;
  }

  /** The client properties. This starts the embedded broker if it is needed. */
  synchronized Map<String, String> properties() {
    if (!pipeline.kafka().isEmpty()) {
      return pipeline.kafka();
    }
    if (embedded == null) {
      Path state =
          pipeline
              .state()
              .local()
              .orElseThrow(() ->
                  new UsageException(
                      "the embedded broker needs \"state\" on a local disk. Or add a \"kafka\" block"));
      embedded = EmbeddedBroker.join(state.resolve(".broker"), EmbeddedBroker.Settings.DEFAULT);
      watch(embedded);
    }
    return embedded.clientProperties();
  }

  /** Clients wait for an absent broker, so someone has to bring the embedded one back. */
  private static void watch(EmbeddedBroker broker) {
    CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS)
        .execute(() -> {
          try {
            if (broker.revive()) {
              watch(broker);
            }
          } catch (RuntimeException e) {
            System.err.println(Failures.describe(e));
            Runtime.getRuntime().halt(1);
          }
        });
  }

  /** All that is needed to look at the pipeline's stages. Spark starts only if it is used. */
  Surroundings around() {
    if (around == null) {
      Kafka kafka = new Kafka(properties());
      around =
          new Surroundings(
              pipeline,
              kafka,
              new Topics(kafka),
              Services.installed().localSpark(pipeline),
              new SimpleMeterRegistry(),
              System.out,
              System.err);
    }
    return around;
  }

  DeadLetterLog deadLetters() {
    return new DeadLetterLog(pipeline, around().kafka(), around().topics());
  }

  @Override
  public synchronized void close() {
    if (around != null) {
      around.topics().close();
    }
    if (embedded != null) {
      embedded.close();
    }
  }
}
