package dev.lakehop.streaming.stage;

import dev.lakehop.pipeline.Stage;
import dev.lakehop.streaming.ledger.Counts;
import dev.lakehop.streaming.ledger.KeptOpen;
import dev.lakehop.streaming.ledger.Ledger;
import dev.lakehop.streaming.ledger.LedgerState;
import dev.lakehop.streaming.ledger.StageId;
import dev.lakehop.streaming.spark.Sessions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.jspecify.annotations.Nullable;

/** One stage, from taking its ledger to its end, on a thread of its own. */
public final class RunningStage {
  private final Surroundings around;
  private final Stage stage;
  private final Controls controls;
  private final CompletableFuture<Boolean> ready = new CompletableFuture<>();
  private final CompletableFuture<Counts> ended = new CompletableFuture<>();
  private volatile @Nullable View view;

  /** What other threads may look at while the stage runs. */
  public record View(LedgerState ledger, Source<?> source, Sink sink) {}

  public RunningStage(Surroundings around, Stage stage, boolean drain) {
    this.around = around;
    this.stage = stage;
    controls = new Controls(drain);
  }

  public Stage stage() {
    return stage;
  }

  /** Completes with true once the query runs, or with false if the stage ends before that. */
  public CompletableFuture<Boolean> ready() {
    return ready;
  }

  /** Completes with what this run did, or fails with a {@link LakehopException}. */
  public CompletableFuture<Counts> ended() {
    return ended;
  }

  public Optional<View> view() {
    return Optional.ofNullable(view);
  }

  public Optional<Sink> sink() {
    return view().map(View::sink);
  }

  /** Numbers that change while the stage makes progress. None before its start or after its end. */
  public List<Long> signsOfLife() {
    if (controls.turns() == 0 || ended.isDone()) {
      return List.of();
    }
    List<Long> signs = new ArrayList<>(List.of(controls.turns()));
    Sessions.running().ifPresent(spark -> signs.addAll(StageJobs.progress(spark, stage)));
    return List.copyOf(signs);
  }

  /** Asks the stage to end after the batch that it is in. */
  public void stop() {
    controls.stop();
  }

  public <S extends Stage> void start(Service<S> service) {
    new Thread(
            () -> {
              try {
                ended.complete(controls.stopping() ? Counts.NONE : run(service));
              } catch (Throwable failure) {
                ended.completeExceptionally(Failures.explain(stage, failure));
              } finally {
                ready.complete(false);
              }
            },
            "stage-" + stage.name())
        .start();
  }

  private <S extends Stage> Counts run(Service<S> service) throws Exception {
    controls.turn();
    StageTopics.ensure(around.pipeline(), stage, around.topics());
    try (Ledger ledger =
        Ledger.take(around.kafka(), around.topics(), StageId.of(around.pipeline(), stage))) {
      StageContext context =
          new StageContext(around, stage, service.name(), ledger.state(), controls);
      context.hold(ledger);
      LetterTopic.follow(around, ledger);
      Counts before = ledger.state().total();
      try (AutoCloseable folder = StateFolder.lock(context)) {
        Resets.requireNoneCutShort(context);
        run(service.open(service.kind().cast(stage), context), context, ledger);
      } catch (NothingToDo e) {
        context.say(String.valueOf(e.getMessage()));
      } finally {
        KeptOpen.release(ledger.lease());
      }
      Counts after = ledger.state().total();
      return new Counts(
          after.read() - before.read(),
          after.written() - before.written(),
          after.deadLetters() - before.deadLetters());
    }
  }

  private <R> void run(Flow<R> flow, StageContext context, Ledger ledger)
      throws StreamingQueryException, TimeoutException {
    try (Source<R> source = flow.source();
        Sink sink = flow.sink();
        Presence presence =
            context.draining() ? null : new Presence(around.kafka(), context.id())) {
      view = new View(ledger.state(), source, sink);
      StageJobs.claimThread(context.spark().sparkContext(), stage);
      SharedFolders.require(flow, context);
      LedgerQuery<R> batches = new LedgerQuery<>(flow, context, ledger);
      ledger.saveNotes();
      ledger.awaitVisible();
      StreamingQuery query = batches.start();
      try {
        ready.complete(true);
        batches.atRest().join();
      } finally {
        query.stop();
      }
      query.awaitTermination();
    }
    ledger.saveNotes();
    ledger.awaitVisible();
  }
}
