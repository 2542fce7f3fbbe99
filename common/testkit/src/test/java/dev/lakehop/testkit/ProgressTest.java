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
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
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
    TopicPartition partition = new TopicPartition(rig.named("$in"), 0);
    Kafka.await(
        rig.topics()
            .admin()
            .deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(4)))
            .all());

    assertThatThrownBy(rig::drain)
        .hasMessageContainingAll("offsets 0 to 3 of partition 0", "lakehop reset");
    assertThat(rig.reset("copy").loss()).isPresent();
    rig.drain();
    assertThat(rig.records("$out")).containsExactlyInAnyOrderElementsOf(rows(4, 10));
  }

  @Test
  void aTopicMadeAnewStopsTheStage() {
    Kafka.await(rig.topics().admin().deleteTopics(List.of(rig.named("$in"))).all());
    await().until(() -> rig.topics().find(rig.named("$in")).isEmpty());

    assertThatThrownBy(rig::drain).hasMessageContaining("made anew");
  }

  @Test
  void recordsOfAbortedAndOpenTransactionsAreNotRead() {
    try (KafkaProducer<byte[], byte[]> outsider =
        TestBroker.kafka().producer(rig.named("$outsider"))) {
      outsider.initTransactions();
      for (int id = 1; id <= 3; id++) {
        outsider.beginTransaction();
        var unused =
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
      rig.drain();
    }

    assertThat(rig.records("$out")).containsExactly(row(2, 0));
  }
}
