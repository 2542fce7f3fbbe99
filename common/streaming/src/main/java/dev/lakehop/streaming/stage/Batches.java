package dev.lakehop.streaming.stage;

import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.ledger.Counts;
import dev.lakehop.streaming.ledger.Entry;
import dev.lakehop.streaming.ledger.Json;
import dev.lakehop.streaming.ledger.Ledger;
import dev.lakehop.streaming.ledger.LedgerState;
import dev.lakehop.streaming.ledger.Span;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** The one rule of progress: plan a batch in the ledger, run it, and mark it done. */
final class Batches<R> {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(2);
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(250);

  private final Flow<R> flow;
  private final Source<R> source;
  private final StageContext context;
  private final Ledger ledger;
  private final LedgerState state;
  private final StageMeters meters;
  private final LetterTopic letters;
  private final OutputTopic output;
  private final String definition;
  private final int recordLimit;
  private long lastStart;

  Batches(Flow<R> flow, StageContext context, Ledger ledger) {
    this.flow = flow;
    this.context = context;
    this.ledger = ledger;
    source = flow.source();
    state = ledger.state();
    meters = new StageMeters(context, flow);
    letters = new LetterTopic(context.around(), ledger);
    output = new OutputTopic(context);
    definition = context.admit(flow.definition());
    recordLimit =
        context
            .stage()
            .outputTopic()
            .map(context.around().topics()::recordLimit)
            .orElse(Integer.MAX_VALUE);
    lastStart = System.nanoTime() - context.stage().settings().every().toNanos();
  }

  /** The open batch, or else a new one once there is input. Nothing when the stage is to end. */
  Optional<Entry.Plan> next() {
    Controls controls = context.controls();
    long idleSince = System.nanoTime();
    for (boolean stopping = controls.stopping();
        !stopping || source.holdsUpStop();
        stopping = controls.stopping()) {
      ledger.listen();
      long early =
          controls.draining() || stopping
              ? 0
              : lastStart + context.stage().settings().every().toNanos() - System.nanoTime();
      Optional<Entry.Plan> plan = early > 0 ? Optional.empty() : state.openPlan().or(this::plan);
      if (plan.isPresent()) {
        lastStart = System.nanoTime();
        return plan;
      }
      ledger.saveNotes();
      if (controls.draining()) {
        break;
      }
      long pause =
          early > 0
              ? early
              : Math.max(SHORTEST_PAUSE.toNanos(), (System.nanoTime() - idleSince) / 10);
      controls.sleep(Duration.ofNanos(Math.min(pause, LONGEST_PAUSE.toNanos())));
    }
    return Optional.empty();
  }

  private Optional<Entry.Plan> plan() {
    letters.followRequest();
    boolean replaying = state.replayRequest() > state.replayedTo();
    Optional<R> range =
        source.next().or(() -> replaying ? Optional.of(source.empty()) : Optional.empty());
    if (range.isEmpty()) {
      return Optional.empty();
    }
    // A task with a dead letter would wait for ever for a topic that has been deleted.
    StageTopics.ensureLetters(context.pipeline(), context.around().topics());
    Entry.Plan plan =
        new Entry.Plan(
            state.nextBatch(),
            Json.write(range.get()),
            state.replayedTo(),
            state.replayRequest(),
            context.spark().sparkContext().defaultParallelism(),
            output.partitions(),
            definition);
    ledger.write(plan);
    return Optional.of(plan);
  }

  /** Prepares the last batch planned. */
  Run start() {
    context.controls().turn();
    meters.lag();
    Entry.Plan plan = state.lastPlan().orElseThrow();
    return new Run(new Batch(ledger.lease(), plan, state.planOffset(), recordLimit));
  }

  /** One try at one batch. */
  final class Run {
    private final Batch batch;
    private final R range;
    private final Reading reading;
    private final long started = System.nanoTime();
    private @Nullable JavaRDD<InternalRow> input;

    private Run(Batch batch) {
      this.batch = batch;
      range = Json.read(batch.plan().range(), source.rangeType());
      reading = new Reading(context.spark(), batch, context.pipeline().deadLetterTopic());
    }

    long number() {
      return batch.number();
    }

    void announce() {
      source.starting(range);
    }

    JavaRDD<InternalRow> input() {
      if (input == null) {
        input = source.read(range, reading);
      }
      return input;
    }

    /** Writes the rows. A batch that is done already is run again only to rebuild Spark's state. */
    void write(JavaRDD<InternalRow> rows) {
      Sink.Written written = flow.sink().write(batch, rows);
      if (batch.number() >= state.nextBatch()) {
        finish(reading.complete(), written);
      }
      if (!source.sharesShuffleWithNext(range)) {
        rows.rdd().cleanShuffleDependencies(false);
      }
    }

    private void finish(List<PieceReport> reports, Sink.Written written) {
      Map<Reason, Long> dead = new EnumMap<>(Reason.class);
      reports.forEach(
          r -> r.deadLetters().forEach((reason, n) -> dead.merge(reason, n, Long::sum)));
      Counts counts =
          new Counts(
              reports.stream().mapToLong(PieceReport::read).sum(),
              written.rows(),
              dead.values().stream().mapToLong(Long::longValue).sum());
      meters.lag();
      List<Span> read =
          source.finish(
              range, reports.stream().skip(reading.replays()).map(PieceReport::detail).toList());
      ledger.write(
          new Entry.Done(
              batch.number(),
              System.currentTimeMillis(),
              counts,
              state.total().plus(counts),
              read,
              written.spans(),
              batch.plan().replayTo()));
      source.finished(range);
      meters.record(counts, dead, Duration.ofNanos(System.nanoTime() - started));
    }
  }
}
