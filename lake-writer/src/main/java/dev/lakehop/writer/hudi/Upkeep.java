package dev.lakehop.writer.hudi;

import dev.lakehop.lake.table.TableColumns;
import dev.lakehop.streaming.kafka.Pause;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.writer.design.Head;
import io.micrometer.core.instrument.Gauge;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;

/** Runs a table's chores one at a time, on a thread of their own, and never waits for one. */
final class Upkeep implements AutoCloseable {
  private static final long REST_AFTER = Duration.ofSeconds(10).toNanos();
  private static final long LOOK_EVERY = Duration.ofSeconds(1).toNanos();

  /**
   * Compaction pauses for this many times its own length, so a large table does not keep it busy.
   */
  private static final int PAUSE_FACTOR = 3;

  private final StageContext context;
  private final Compactions compactions;
  private final CompactionRule rule;
  private final Cleaning cleaning;
  private final String jobGroup = "upkeep-" + UUID.randomUUID();
  private @Nullable CompletableFuture<Chore.Rest> running;
  private @Nullable Head lastHead;
  private long lastChange = System.nanoTime();
  private long lastLook;

  /** Between slow batches both kinds of chore are always due, so they take turns. */
  private boolean compactedLast;

  private volatile long logEntries;
  private volatile long compactFrom = System.nanoTime();

  Upkeep(StageContext context, Compactions compactions, CompactionRule rule, Cleaning cleaning) {
    this.context = context;
    this.compactions = compactions;
    this.rule = rule;
    this.cleaning = cleaning;
    Gauge.builder("lakehop.compaction.backlog.rows", () -> logEntries)
        .description("Entries in log files, which readers must merge until they are compacted")
        .tags(context.tags())
        .register(context.around().meters());
  }

  void keepUp(Commits commits, boolean backlog) {
    long now = System.nanoTime();
    if (!commits.head().equals(lastHead)) {
      lastHead = commits.head();
      lastChange = now;
    } else if (now - lastLook < LOOK_EVERY) {
      return;
    }
    lastLook = now;
    logEntries = rule.logEntries();
    if (running != null && !running.isDone()) {
      return;
    }
    boolean resting = now - lastChange > REST_AFTER;
    CompactionRule.Pace pace =
        backlog || context.draining()
            ? CompactionRule.Pace.CATCHING_UP
            : resting ? CompactionRule.Pace.RESTING : CompactionRule.Pace.KEEPING_UP;
    endRunning()
        .or(() -> compactions.takeOpen().map(plan -> compaction(plan, commits)))
        .or(() -> compactedLast ? cleaningIfDue(now) : Optional.empty())
        .or(() ->
            compactions
                .plan(now - compactFrom >= 0 ? rule.due(pace) : List.of())
                .map(plan -> compaction(plan, commits)))
        .or(() -> cleaningIfDue(now))
        .ifPresent(this::start);
  }

  private Optional<Chore> cleaningIfDue(long now) {
    Optional<Chore> chore = cleaning.ifDue(Duration.ofNanos(now - lastChange));
    compactedLast &= chore.isEmpty();
    return chore;
  }

  private Chore compaction(Compactions.Plan plan, Commits commits) {
    Chore chore = compactions.run(plan, commits.head().columns(), commits, !rule.inline());
    compactedLast = true;
    if (rule.inline()) {
      return chore.inline();
    }
    return () -> {
      long began = System.nanoTime();
      Chore.Rest rest = chore.work();
      compactFrom = System.nanoTime() + PAUSE_FACTOR * (System.nanoTime() - began);
      return rest;
    };
  }

  private void start(Chore chore) {
    SparkContext spark = context.spark().sparkContext();
    running =
        CompletableFuture.supplyAsync(
            () -> {
              spark.setJobGroup(jobGroup, "upkeep of " + context.stage().name(), false);
              spark.setLocalProperty("spark.scheduler.pool", "upkeep");
              return chore.work();
            },
            task -> new Thread(task, "upkeep-" + context.stage().name()).start());
  }

  private Optional<Chore> endRunning() {
    CompletableFuture<Chore.Rest> last = running;
    running = null;
    return last == null ? Optional.empty() : last.join().finish();
  }

  void finishRunning() {
    endRunning().ifPresent(Chore::doNow);
  }

  /** Does all that is worth doing, now. */
  void settle(Commits commits) {
    TableColumns columns = commits.head().columns();
    finishRunning();
    compactNow(compactions.takeOpen(), columns, commits);
    compactNow(compactions.plan(rule.due(CompactionRule.Pace.RESTING)), columns, commits);
    cleaning.last().ifPresent(Chore::doNow);
  }

  /** Rewrites every file with the later columns. */
  void rewriteAll(Commits earlier, Commits later) {
    TableColumns columns = earlier.head().columns();
    compactNow(compactions.takeOpen(), columns, earlier);
    compactNow(compactions.planAll(), columns, later);
  }

  private void compactNow(Optional<Compactions.Plan> plan, TableColumns earlier, Commits commits) {
    plan.ifPresent(due -> compactions.run(due, earlier, commits, false).doNow());
  }

  /** Gives up a compaction, whose plan stays for the next start, but lets deletes end. */
  @Override
  public void close() {
    while (running != null && !running.isDone()) {
      context.spark().sparkContext().cancelJobGroup(jobGroup);
      Pause.of(Duration.ofMillis(20));
    }
  }
}
