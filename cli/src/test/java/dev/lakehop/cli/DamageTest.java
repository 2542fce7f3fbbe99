package dev.lakehop.cli;

import static java.util.Comparator.comparingInt;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehop.streaming.kafka.Kafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Damage ends in recovery, or in a stop that says what to do. */
class DamageTest extends WholePipeline {
  private static final String WHAT_TO_DO = "lakehop reset sums";

  @BeforeEach
  void runOnce() {
    writePipeline("state", "lake");
    feed(200);
  }

  @Test
  void noStageButAnAggregateMissesItsStateFolderEvenInTheMiddleOfABatch() throws IOException {
    rig.drain();
    // The state of one batch alone would be rebuilt.
    feed(200);
    rig.drain("intake", "sums");
    feed(200);
    for (String stage : List.of("intake", "store", "log", "feed")) {
      rig.crashAfterOutput(stage);
      FileUtils.deleteDirectory(folder.resolve("state").toFile());
      rig.drain(stage);
    }

    assertThatThrownBy(() -> rig.drain("sums")).hasMessageContaining(WHAT_TO_DO);
    rig.reset("sums");
    rig.drain("sums");
    assertExactlyOnce();
  }

  @Test
  void aCutOrEmptyCheckpointFileNeverGivesAWrongSum() throws IOException {
    rig.drain("intake", "sums");
    feed(200);
    rig.drain("intake");
    for (String name : List.of("metadata", "offsets/0", "schema", "0/0/1.changelog")) {
      Path file = inCheckpoint(name);
      byte[] whole = Files.readAllBytes(file);
      for (int kept : new int[] {0, whole.length / 2}) {
        Files.write(file, Arrays.copyOf(whole, kept));
        assertThatThrownBy(() -> rig.drain("sums"), "%s cut to %d", name, kept)
            .hasMessageContaining(WHAT_TO_DO);
      }
      Files.write(file, whole);
    }
    rig.drain("sums");
    assertSums();

    Files.write(inCheckpoint("commits/1"), new byte[0]);
    assertThatThrownBy(() -> rig.drain("sums")).hasMessageContaining(WHAT_TO_DO);
    rig.reset("sums");
    rig.drain("sums");
    assertSums();
  }

  private Path inCheckpoint(String name) throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve("state"))) {
      return files
          .filter(file -> file.endsWith(name))
          .min(comparingInt(Path::getNameCount))
          .orElseThrow();
    }
  }

  @Test
  void failedTasksAndAddedPartitionsLoseAndDoubleNothing() {
    SparkContext spark = rig.spark().sparkContext();
    AtomicInteger retried = new AtomicInteger();
    // A task that is not interrupted learns of its end when it has done, and committed, its work.
    SparkListener killer =
        new SparkListener() {
          @Override
          public void onTaskStart(SparkListenerTaskStart task) {
            if (task.taskInfo().attemptNumber() == 0) {
              spark.killTaskAttempt(task.taskInfo().taskId(), false, "the test's failure");
            }
          }

          @Override
          public void onTaskEnd(SparkListenerTaskEnd task) {
            retried.addAndGet(task.taskInfo().attemptNumber());
          }
        };
    spark.addSparkListener(killer);
    try {
      rig.drain();
      NewPartitions more = NewPartitions.increaseTo(5);
      Kafka.await(
          rig.topics()
              .admin()
              .createPartitions(
                  Map.of(
                      rig.named("$in"), more, rig.named("$sums"), more, rig.named("$feed"), more))
              .all());
      feed(200);
      rig.drain();
    } finally {
      spark.removeSparkListener(killer);
    }

    assertThat(retried).hasPositiveValue();
    assertThat(rig.topics().ends(rig.topics().find(rig.named("$in")).orElseThrow()))
        .hasSize(5)
        .doesNotContain(0L);
    assertThat(rig.err()).contains("keeps to its first 2 partitions");
    assertExactlyOnce();
  }
}
