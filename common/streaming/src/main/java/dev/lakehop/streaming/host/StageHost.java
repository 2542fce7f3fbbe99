package dev.lakehop.streaming.host;

import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.streaming.ledger.Counts;
import dev.lakehop.streaming.metrics.Labels;
import dev.lakehop.streaming.stage.RunningStage;
import dev.lakehop.streaming.stage.Surroundings;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;

/** Runs stages in one JVM, each after those that feed it. If one fails, all stop. */
public final class StageHost {
  private final Surroundings around;
  private final Services services;
  private final boolean drain;
  private final List<RunningStage> stages;

  public StageHost(Surroundings around, Services services, List<Stage> chosen, boolean drain) {
    this.around = around;
    this.services = services;
    this.drain = drain;
    stages =
        around.pipeline().inFlowOrder().stream()
            .filter(chosen::contains)
            .map(stage -> new RunningStage(around, stage, drain))
            .toList();
  }

  public Surroundings around() {
    return around;
  }

  public List<RunningStage> stages() {
    return stages;
  }

  /** The labels of a stage's metrics. */
  Tags labels(Stage stage) {
    return Labels.of(around.pipeline(), stage.name(), services.of(stage).name());
  }

  /** The labels of the process's metrics: those of its stage, if it has only one. */
  Tags labels() {
    return stages.size() == 1
        ? labels(stages.get(0).stage())
        : Labels.of(around.pipeline(), "*", "lakehop");
  }

  /** Whether every stage's query runs. */
  public boolean ready() {
    return stages.stream()
        .allMatch(stage -> stage.ready().getNow(false) && !stage.ended().isDone());
  }

  /** Lets each stage finish the batch that it is in. */
  public void stop() {
    stages.forEach(RunningStage::stop);
  }

  /** Runs until all have drained or stopped, and throws the first failure. */
  public void run() {
    List<CompletableFuture<?>> reports = new ArrayList<>();
    CompletableFuture<?> previous = CompletableFuture.completedFuture(true);
    AtomicReference<Throwable> failure = new AtomicReference<>();
    for (RunningStage stage : stages) {
      CompletableFuture<?> turn = drain ? previous : upstreamReady(stage);
      reports.add(turn.thenRun(() -> stage.start(services.of(stage.stage()))));
      previous =
          stage
              .ended()
              .handle((counts, problem) -> {
                if (problem == null) {
                  report(stage.stage(), counts);
                } else {
                  failure.compareAndSet(null, problem);
                  stop();
                }
                return true;
              });
      reports.add(previous);
    }
    reports.forEach(CompletableFuture::join);
    if (failure.get() instanceof LakehopException first) {
      throw first;
    }
  }

  /** A stage learns a derived topic's columns from the stage that fills it, so that goes first. */
  private CompletableFuture<?> upstreamReady(RunningStage stage) {
    List<Stage> upstream = around.pipeline().upstreamOf(stage.stage());
    return CompletableFuture.allOf(
        stages.stream()
            .filter(other -> upstream.contains(other.stage()) && !(other.stage() instanceof Ingest))
            .map(RunningStage::ready)
            .toArray(CompletableFuture<?>[]::new));
  }

  private void report(Stage stage, Counts counts) {
    String letters =
        counts.deadLetters() == 0
            ? ""
            : String.format(
                Locale.ROOT,
                ", %,d set aside (see: lakehop dead-letters list)",
                counts.deadLetters());
    around
        .err()
        .printf(
            Locale.ROOT,
            "%s: read %,d, wrote %,d%s%n",
            stage.name(),
            counts.read(),
            counts.written(),
            letters);
  }
}
