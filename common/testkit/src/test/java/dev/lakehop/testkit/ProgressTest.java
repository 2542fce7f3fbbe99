package dev.lakehop.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.ledger.Counts;
import dev.lakehop.streaming.stage.RunningStage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The rule of progress that all four services share. */
class ProgressTest {
  @TempDir Path folder;
  @AutoClose Rig rig;

  @BeforeEach
  void createTopics() {
    rig = new Rig(folder, new CopyService()).pipeline(CopyService.PIPELINE.formatted("tinyint"));
    rig.drain();
  }

  private static Message row(int id, int n) {
    return new Message(String.valueOf(id), "{\"id\":%d,\"n\":%d}".formatted(id, n));
  }

  private static List<Message> rows(int from, int to) {
    return IntStream.range(from, to).mapToObj(id -> row(id, id % 100)).toList();
  }

  @Test
  void aCrashAfterTheOutputDoublesNeitherRecordsNorDeadLetters() {
    rig.produce("$in", List.of(new Message("0", "not json")));
    rig.produce("$in", rows(0, 1200));
    rig.crashAfterOutput("copy");
    rig.crashAfterOutput("copy");
    rig.drain();

    assertThat(rig.records("$out")).containsExactlyInAnyOrderElementsOf(rows(0, 1200));
    assertThat(rig.deadLetters()).extracting(DeadLetter::reason).containsExactly(Reason.MALFORMED);
    assertThat(rig.observe("copy").ledger().total()).isEqualTo(new Counts(1201, 1200, 1));
  }

  @Test
  void aBatchBegunUnderOtherSettingsIsNotFinishedUnderNewOnes() {
    rig.produce("$in", List.of(row(1, 1), row(2, 1000)));
    rig.crashAfterOutput("copy");
    rig.pipeline(CopyService.PIPELINE.formatted("int"));

    assertThatThrownBy(rig::drain).hasMessageContaining("settings have changed");
  }

  @Test
  void aSecondCopyEndsTheFirst() {
    RunningStage first = rig.start("copy");
    rig.produce("$in", rows(0, 600));
    rig.start("copy");
    rig.produce("$in", rows(600, 700));

    assertThatThrownBy(first.ended()::join).hasMessageContaining("another copy");
    await().atMost(Duration.ofMinutes(1)).until(() -> rig.records("$out").size() >= 700);
    assertThat(rig.records("$out")).containsExactlyInAnyOrderElementsOf(rows(0, 700));
  }

  @Test
  void deadLettersAreReplayedOnceAndThoseThatStillFailStayListed() {
    rig.produce("$in", List.of(row(1, 1000), new Message("2", "{\"n\":1}")));
    rig.drain();
    rig.pipeline(CopyService.PIPELINE.formatted("int"));
    rig.replay();
    rig.crashAfterOutput("copy");
    rig.drain();
    rig.replay();
    rig.drain();

    assertThat(rig.records("$out")).containsExactly(row(1, 1000));
    assertThat(rig.deadLetters()).extracting(DeadLetter::reason).containsExactly(Reason.MISSING);
  }

  @Test
  void inputThatRetentionTookStopsTheStageUntilItsLossIsAccepted() {
    rig.produce("$in", 0, rows(0, 10));
    rig.removeBefore("$in", 4);

    assertThatThrownBy(rig::drain)
        .hasMessageContainingAll("offsets 0 to 3 of partition 0", "lakehop reset");
    assertThat(rig.reset("copy").loss()).isPresent();
    rig.drain();
    assertThat(rig.records("$out")).containsExactlyInAnyOrderElementsOf(rows(4, 10));
  }

  @Test
  void aTopicMadeAnewStopsTheStage() {
    rig.delete("$in");

    assertThatThrownBy(rig::drain).hasMessageContaining("made anew");
  }

  @Test
  void recordsOfAnAbortedTransactionAreNeverReadAndThoseOfAnOpenOneOnceItCommits() {
    try (KafkaProducer<byte[], byte[]> outsider =
        TestBroker.kafka().producer(rig.named("$outsider"))) {
      outsider.initTransactions();
      for (int id = 1; id <= 3; id++) {
        outsider.beginTransaction();
        var _ =
            outsider.send(
                new ProducerRecord<>(
                    rig.named("$in"), 0, null, row(id, 0).value().getBytes(UTF_8)));
        outsider.flush();
        if (id == 1) {
          outsider.abortTransaction();
        } else if (id == 2) {
          outsider.commitTransaction();
        }
      }
      rig.produce("$in", 0, List.of(row(4, 0)));
      rig.produce("$in", 1, List.of(row(5, 0)));
      rig.drain();
      assertThat(rig.records("$out")).containsExactlyInAnyOrder(row(2, 0), row(5, 0));

      rig.start("copy");
      outsider.commitTransaction();
    }

    await().atMost(Duration.ofMinutes(1)).until(() -> rig.records("$out").size() >= 4);
    assertThat(rig.records("$out"))
        .containsExactlyInAnyOrderElementsOf(Stream.of(2, 3, 4, 5).map(id -> row(id, 0)).toList());
  }

  @Test
  void gapsThatCompactionLeavesAreNoLoss() {
    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, rig.named("$in"));
    List<AlterConfigOp> eagerly =
        Map.of("cleanup.policy", "compact", "segment.ms", "1", "min.cleanable.dirty.ratio", "0")
            .entrySet()
            .stream()
            .map(set ->
                new AlterConfigOp(
                    new ConfigEntry(set.getKey(), set.getValue()), AlterConfigOp.OpType.SET))
            .toList();
    Kafka.await(rig.topics().admin().incrementalAlterConfigs(Map.of(topic, eagerly)).all());
    rig.produce("$in", 0, List.of(row(0, 0)));
    rig.drain();
    // The gap begins at the stage's position, and is longer than a batch.
    rig.produce("$in", 0, IntStream.range(0, 1200).mapToObj(n -> row(n % 2, n % 100)).toList());
    rig.produce("$in", 0, List.of(row(2, 0)));
    rig.produce("$in", 0, List.of(row(3, 0)));
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(500))
        .until(() -> rig.records("$in").size() == 4);
    rig.drain();

    assertThat(rig.records("$out"))
        .containsExactlyInAnyOrder(row(0, 0), row(0, 98), row(1, 99), row(2, 0), row(3, 0));
  }

  @Test
  void lettersInADeadLetterTopicThatWasMadeAnewAreListedAndReplayedOnce() {
    String letters = rig.pipeline().deadLetterTopic();
    rig.produce("$in", IntStream.range(0, 9).mapToObj(id -> row(id, 1000)).toList());
    rig.drain();
    rig.replay();
    rig.drain();
    rig.reset("copy");
    rig.replay();
    rig.crashAfterOutput("copy");
    rig.delete(letters);
    rig.produce("$in", List.of(row(10, 1000)));
    rig.drain();
    assertThat(rig.deadLetters()).hasSize(1);

    rig.pipeline(CopyService.PIPELINE.formatted("int"));
    rig.replay();
    rig.drain();
    assertThat(rig.records("$out")).containsExactly(row(10, 1000));
    assertThat(rig.deadLetters()).isEmpty();
  }

  @Test
  void aRunningStageOutlivesItsDeadLetterTopicAndLettersThatAreRemoved() {
    String letters = rig.pipeline().deadLetterTopic();
    rig.produce("$in", IntStream.range(0, 9).mapToObj(id -> row(id, 1000)).toList());
    rig.drain();
    rig.removeBefore(letters, 3);
    rig.replay();
    rig.start("copy");
    awaitLetters(9 + 6);
    rig.delete(letters);
    rig.produce("$in", List.of(row(10, 1000)));
    awaitLetters(9 + 6 + 1);
    await().until(() -> rig.deadLetters().size() == 1);

    rig.replay();
    awaitLetters(9 + 6 + 1 + 1);
    await().until(() -> rig.deadLetters().size() == 1);
  }

  private void awaitLetters(long total) {
    await()
        .atMost(Duration.ofSeconds(30))
        .until(() -> rig.observe("copy").ledger().total().deadLetters() == total);
  }
}
