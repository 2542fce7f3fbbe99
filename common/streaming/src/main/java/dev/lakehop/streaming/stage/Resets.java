package dev.lakehop.streaming.stage;

import static java.util.stream.Collectors.joining;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.ledger.Entry;
import dev.lakehop.streaming.ledger.Ledger;
import dev.lakehop.streaming.ledger.LedgerState;
import dev.lakehop.streaming.ledger.StageId;
import java.util.Optional;
import java.util.stream.Stream;

/** Carries out a service's {@link Reset}. */
public final class Resets {
  private static final String UNDER_WAY = "resetting";

  private Resets() {}

  /** A reset takes several steps, and the stage must not run on what half of them left. */
  static void requireNoneCutShort(StageContext context) {
    if (context.notes().get(UNDER_WAY, Boolean.class).isPresent()) {
      throw new LakehopException(
          "its reset was cut short. Finish it with: lakehop reset " + context.stage().name());
    }
  }

  /** What a reset would do now. */
  public static <S extends Stage> Reset preview(
      Surroundings around, Service<S> service, Stage stage) {
    StageTopics.ensure(around.pipeline(), stage, around.topics());
    return service.reset(
        service.kind().cast(stage), StageContext.observing(around, stage, service.name()));
  }

  /** Takes the stage's ledger, which ends a running copy, and resets the stage. */
  public static <S extends Stage> Reset apply(
      Surroundings around, Service<S> service, Stage stage, boolean acceptLoss) {
    StageTopics.ensure(around.pipeline(), stage, around.topics());
    try (Ledger ledger =
        Ledger.take(around.kafka(), around.topics(), StageId.of(around.pipeline(), stage))) {
      LetterTopic.follow(around, ledger);
      LedgerState state = ledger.state();
      StageContext context =
          new StageContext(around, stage, service.name(), state, new Controls(true));
      try (AutoCloseable folder = StateFolder.lock(context)) {
        Reset reset = service.reset(service.kind().cast(stage), context);
        requireAccepted(reset, acceptLoss);
        state.notes().put(UNDER_WAY, true);
        ledger.saveNotes();
        reset.action().run();
        state.notes().remove(UNDER_WAY);
        record(around, ledger, reset);
        ledger.awaitVisible();
        return reset;
      } catch (Exception e) {
        throw Failures.explain(stage, e);
      }
    }
  }

  /** Stores a reset that has been carried out, with the notes that it changed. */
  static void record(Surroundings around, Ledger ledger, Reset reset) {
    long replayedTo = reset.rereads() ? endOfDeadLetters(around) : ledger.state().replayedTo();
    restart(ledger, reset.dropsOpenBatch(), reset.loss(), replayedTo);
  }

  static void restart(
      Ledger ledger, boolean dropsOpenBatch, Optional<String> lost, long replayedTo) {
    LedgerState state = ledger.state();
    boolean drops = dropsOpenBatch && state.openPlan().isPresent();
    String loss =
        Stream.concat(
                state.restarts().stream()
                    .filter(r -> r.nextBatch() == state.nextBatch())
                    .map(Entry.Restart::loss),
                lost.stream())
            .filter(text -> !text.isEmpty())
            .collect(joining("; "));
    ledger.write(
        new Entry.Restart(
            state.nextBatch() + (drops ? 1 : 0), System.currentTimeMillis(), loss, replayedTo));
  }

  private static long endOfDeadLetters(Surroundings around) {
    Topics topics = around.topics();
    return topics
        .highWatermarks(topics.find(around.pipeline().deadLetterTopic()).orElseThrow())
        .get(0);
  }

  /** Refuses a reset that gives input up, unless the user has accepted that. */
  public static void requireAccepted(Reset reset, boolean acceptLoss) {
    if (reset.loss().isPresent() && !acceptLoss) {
      throw new LakehopException(
          "input is lost for good: %s. To go on without it, add --accept-loss"
              .formatted(reset.loss().get()));
    }
  }
}
