package dev.lakehop.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Write;
import dev.lakehop.streaming.deadletter.DeadLetterLog;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.Pause;
import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.ledger.Entry;
import dev.lakehop.streaming.ledger.LedgerState;
import dev.lakehop.streaming.ledger.StageId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Starts stages and kills them with {@code kill -9}, again and again. The moment is a random place
 * in a stage's ledger, so that kills fall among its commits and not into the JVM's start.
 */
final class Killer implements AutoCloseable {
  private static final Duration LONGEST_LIFE = Duration.ofSeconds(40);

  private final Shell shell;
  private final Pipeline pipeline;
  private final Kafka kafka;
  private final Topics topics;
  private final AtomicInteger left;
  private final Map<String, Integer> hits = new ConcurrentSkipListMap<>();

  Killer(Shell shell, Pipeline pipeline, int kills) {
    this.shell = shell;
    this.pipeline = pipeline;
    kafka = new Kafka(pipeline.kafka());
    topics = new Topics(kafka);
    left = new AtomicInteger(kills);
  }

  /** How many kills met each stage, and how many of them in a batch, a replay or a compaction. */
  Map<String, Integer> hits() {
    return hits;
  }

  /**
   * Keeps one process of these stages going, until all kills are spent, here or in other threads.
   */
  void run(List<String> stages, Random random) {
    try {
      killRepeatedly(stages, random);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      left.set(0);
    }
  }

  private void killRepeatedly(List<String> stages, Random random) throws IOException {
    while (left.get() > 0) {
      if (random.nextInt(3) == 0) {
        new DeadLetterLog(pipeline, kafka, topics).requestReplay(stages::contains);
      }
      String watched = stages.get(random.nextInt(stages.size()));
      // A start takes about six offsets, and a batch about ten. Some lives see upkeep to its end.
      long fatal = ledgerEnd(watched) + 4 + random.nextInt(random.nextInt(5) == 0 ? 100 : 25);
      Instant latest = Instant.now().plus(LONGEST_LIFE);
      Shell.Job job =
          shell.start(Stream.concat(Stream.of("run"), stages.stream()).toArray(String[]::new));
      while (job.process().isAlive()
          && left.get() > 0
          && ledgerEnd(watched) < fatal
          && Instant.now().isBefore(latest)) {
        Pause.of(Duration.ofMillis(random.nextInt(120)));
      }
      assertThat(job.process().isAlive()).as(() -> job.soFar().err()).isTrue();
      job.kill();
      left.decrementAndGet();
      for (String stage : stages) {
        note(stage);
      }
    }
  }

  private long ledgerEnd(String stage) {
    return topics
        .find(new StageId(pipeline.name(), stage).ledgerTopic())
        .map(ledger -> topics.highWatermarks(ledger).get(0))
        .orElse(0L);
  }

  private void note(String stage) throws IOException {
    Optional<Entry.Plan> open =
        LedgerState.read(kafka, topics, new StageId(pipeline.name(), stage)).openPlan();
    hits.merge(stage, 1, Integer::sum);
    open.ifPresent(plan -> hits.merge(stage + " in a batch", 1, Integer::sum));
    open.filter(plan -> plan.replayTo() > plan.replayFrom())
        .ifPresent(plan -> hits.merge(stage + " in a replay", 1, Integer::sum));
    if (pipeline.stage(stage) instanceof Write write && isCompacting(write)) {
      hits.merge(stage + " in a compaction", 1, Integer::sum);
    }
  }

  private static boolean isCompacting(Write stage) throws IOException {
    Path timeline = stage.to().path().local().orElseThrow().resolve(".hoodie/timeline");
    if (!Files.isDirectory(timeline)) {
      return false;
    }
    try (Stream<Path> files = Files.list(timeline)) {
      List<String> names = files.map(file -> file.getFileName().toString()).toList();
      return names.stream()
          .filter(name -> name.endsWith(".compaction.requested"))
          .map(name -> name.substring(0, name.indexOf('.')) + "_")
          .anyMatch(completed -> names.stream().noneMatch(name -> name.startsWith(completed)));
    }
  }

  @Override
  public void close() {
    topics.close();
  }
}
