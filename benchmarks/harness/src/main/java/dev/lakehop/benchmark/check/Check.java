package dev.lakehop.benchmark.check;

import dev.lakehop.benchmark.process.Failure;
import dev.lakehop.benchmark.trial.Channel;
import dev.lakehop.benchmark.trial.Figure;
import dev.lakehop.benchmark.trial.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Compares one of a trial's outputs with the right answer. */
public sealed interface Check {
  Answer answer();

  Digest found(Trial trial) throws IOException;

  default void verify(Trial trial) throws IOException {
    var expected = CompletableFuture.supplyAsync(() -> answer().expected(trial.data()));
    Digest found = found(trial);
    if (!found.equals(expected.join())) {
      throw new Failure(
          "wrong output. %s has %s, and not %s".formatted(this, found, expected.join()));
    }
  }

  /** What a {@code read_committed} consumer sees. */
  record InTopic(Channel channel, Answer answer) implements Check {
    @Override
    public Digest found(Trial trial) {
      return answer.found(records -> trial.broker().read(trial.topic(channel), records));
    }
  }

  /** What plain Spark sees. Its query reads every column, and is timed. */
  record InTable(String format, Answer answer) implements Check {
    @Override
    public Digest found(Trial trial) throws IOException {
      List<String> values = trial.query(format, Answer.digestQuery());
      trial.note(Figure.SNAPSHOT_QUERY_SECONDS, Double.parseDouble(values.get(2)));
      if (answer == Answer.LATEST_ORDERS) {
        // On a merge-on-read table, writes are deltacommits and only a compaction is a commit.
        try (Stream<Path> timeline = Files.list(trial.table().resolve(".hoodie/timeline"))) {
          trial.note(
              Figure.COMPACTIONS,
              (double) timeline.filter(file -> file.toString().endsWith(".commit")).count());
        }
      }
      return new Digest(Long.parseLong(values.get(0)), Long.parseLong(values.get(1)));
    }
  }
}
