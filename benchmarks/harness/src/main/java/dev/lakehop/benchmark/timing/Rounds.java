package dev.lakehop.benchmark.timing;

import dev.lakehop.benchmark.data.Data;
import dev.lakehop.benchmark.process.Child;
import dev.lakehop.benchmark.trial.Channel;
import dev.lakehop.benchmark.trial.Figure;
import dev.lakehop.benchmark.trial.Sender;
import dev.lakehop.benchmark.trial.Trial;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongBinaryOperator;

/** Sends a thousand orders to a topic, waits for their result, and does it again. */
final class Rounds {
  private Rounds() {}

  /** From the sending of the rows to the aggregate that counts them. */
  static void batches(Trial trial) throws IOException {
    trial.note(
        Figure.BATCH_MS, medianMillis(trial, 0, Channel.SUMS, (sent, shown) -> shown - sent));
  }

  /** From a commit of updates to their records in the feed, once the table has every key. */
  static void commits(Trial trial) throws IOException {
    long keys = trial.data().keys();
    try (Sender sender = trial.sender()) {
      sender.send(0, keys);
    }
    trial.drain();
    trial.note(
        Figure.EXPORT_MS,
        medianMillis(
            trial, keys, Channel.FEED, (sent, shown) -> shown - lastCommit(trial.table())));
  }

  /** The first half of the rounds is warm-up. */
  private static double medianMillis(
      Trial trial, long first, Channel output, LongBinaryOperator nanos) throws IOException {
    Data data = trial.data();
    List<Double> millis = new ArrayList<>();
    try (Sender sender = trial.sender();
        Arrivals arrivals = new Arrivals(trial, output);
        Child system = trial.start()) {
      for (long from = first; from < data.rows(); from += Timing.FEW_ROWS) {
        long until = Math.min(data.rows(), from + Timing.FEW_ROWS);
        long sent = System.nanoTime();
        data.ordersBetween(from, until).forEach(order -> arrivals.expect(order, sent));
        sender.send(from, until);
        millis.add(nanos.applyAsLong(sent, arrivals.awaitAll(system)) / 1e6);
      }
      trial.noteUsage(system, system.age());
    }
    return new Sample(millis.subList(millis.size() / 2, millis.size())).median();
  }

  /** When the table's newest write was completed, as a {@link System#nanoTime}. */
  private static long lastCommit(Path table) {
    File[] commits =
        table
            .resolve(".hoodie/timeline")
            .toFile()
            .listFiles((folder, name) -> name.endsWith(".deltacommit"));
    long newest = Arrays.stream(commits).mapToLong(File::lastModified).max().orElseThrow();
    return System.nanoTime()
        - Duration.between(Instant.ofEpochMilli(newest), Instant.now()).toNanos();
  }
}
