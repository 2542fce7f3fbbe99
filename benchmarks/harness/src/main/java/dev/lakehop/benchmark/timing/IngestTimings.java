package dev.lakehop.benchmark.timing;

import dev.lakehop.benchmark.process.Child;
import dev.lakehop.benchmark.process.Waiting;
import dev.lakehop.benchmark.trial.Channel;
import dev.lakehop.benchmark.trial.Figure;
import dev.lakehop.benchmark.trial.Stock;
import dev.lakehop.benchmark.trial.Trial;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Times an ingest that does not end by itself, by watching its topic. */
final class IngestTimings {
  /**
   * Spark's socket source keeps all that it is sent on the heap, so no system is sent more ahead.
   */
  private static final long ROWS_AHEAD = 1_000_000;

  private static final double QUIET_SECONDS = 2;

  private IngestTimings() {}

  static void firstRow(Trial trial) throws IOException {
    try (var consumer = trial.broker().consumer(trial.topic(Channel.EVENTS));
        Child system = trial.start()) {
      Waiting.until("the first row", system, () -> !consumer.poll(Duration.ofSeconds(1)).isEmpty());
      trial.note(Figure.FIRST_ROW_SECONDS, system.age());
      awaitLastRow(trial, system);
    }
  }

  static void flood(Trial trial) throws IOException {
    List<Path> files;
    try (Stream<Path> listing = Files.list(trial.jsonFiles())) {
      files = listing.sorted().toList();
    }
    try (Child system = trial.start();
        Socket socket = trial.accept()) {
      long sent = 0;
      for (Path file : files) {
        sent += Stock.FILE_ROWS;
        awaitLength(trial, system, sent - ROWS_AHEAD);
        Files.copy(file, socket.getOutputStream());
      }
      awaitLastRow(trial, system);
    }
  }

  /** Transaction markers count as length, so the last row is the last growth before a silence. */
  private static void awaitLastRow(Trial trial, Child system) {
    awaitLength(trial, system, trial.data().rows());
    long known = -1;
    double grewAt = system.age();
    while (system.age() - grewAt < QUIET_SECONDS) {
      long length = length(trial);
      if (length != known) {
        known = length;
        grewAt = system.age();
        trial.noteUsage(system, grewAt);
      }
      Waiting.pause(Duration.ofMillis(10));
    }
  }

  private static void awaitLength(Trial trial, Child system, long rows) {
    Waiting.until(rows + " rows", system, () -> length(trial) >= rows);
  }

  private static long length(Trial trial) {
    return trial.broker().length(trial.topic(Channel.EVENTS));
  }
}
