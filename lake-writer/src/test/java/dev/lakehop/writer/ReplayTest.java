package dev.lakehop.writer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.testkit.Message;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Dead letters on their way back into a table. */
class ReplayTest extends LakeTest {
  private static final String STRICT = "id: int, at: int, v: string, n: int not null";
  private static final String LOOSE = "id: int, at: int, v: string, n: int";

  private static Message taken(int id, int at) {
    return json(String.valueOf(id), "{'id':%d,'at':%d,'v':'taken','n':1}".formatted(id, at));
  }

  private static Message letter(int id, int at) {
    return json(String.valueOf(id), "{'id':%d,'at':%d,'v':'letter'}".formatted(id, at));
  }

  private void replayLoosely(String key, String to) {
    pipeline(LOOSE, key, to, "");
    rig.replay();
    rig.drain();
  }

  @ParameterizedTest
  @CsvSource({"'', taken", "'order_by: at', letter"})
  void aLetterCountsAtItsPlaceInTheTopic(String orderBy, String afterALowerOrder) {
    String to = "hudi: lake, " + orderBy;
    pipeline(STRICT, "id", to, "");
    send(
        taken(1, 5),
        letter(1, 5),
        letter(2, 5),
        letter(3, 5),
        letter(4, 5),
        letter(5, 5),
        letter(6, 5));
    send(taken(2, 5), erase(3), taken(4, 4), json("5", "{"), erase(6), taken(6, 1));
    replayLoosely("id", to);
    assertThat(rows("id", "v"))
        .containsExactlyInAnyOrder(
            "1,letter", "2,taken", "4," + afterALowerOrder, "5,letter", "6,taken");
    assertThat(rig.deadLetters()).extracting(DeadLetter::reason).containsExactly(Reason.MALFORMED);
  }

  @Test
  void aLetterDoesNotReplaceARowThatCameLaterThroughAnotherPartition() {
    String to = "hudi: lake, key: [id]";
    pipeline(STRICT, "", to, "");
    rig.produce("$in", 0, List.of(letter(1, 1), letter(2, 1)));
    rig.drain();
    rig.produce("$in", 1, List.of(taken(1, 1)));
    rig.drain();
    replayLoosely("", to);
    assertThat(rows("id", "v")).containsExactlyInAnyOrder("1,taken", "2,letter");
  }

  @Test
  void aLetterStaysOneIfTheRecordsAfterItHaveExpired() {
    pipeline(STRICT, "id", "hudi: lake", "");
    rig.produce("$in", 0, List.of(letter(1, 1), erase(1), letter(2, 1), taken(2, 1)));
    rig.drain();
    TopicPartition first = new TopicPartition(rig.named("$in"), 0);
    Kafka.await(
        rig.topics().admin().deleteRecords(Map.of(first, RecordsToDelete.beforeOffset(3))).all());
    replayLoosely("id", "hudi: lake");
    assertThat(rows("id", "v")).containsExactly("2,taken");
    assertThat(rig.deadLetters())
        .extracting(DeadLetter::reason, DeadLetter::origin)
        .contains(tuple(Reason.LATE, first.topic() + "/0@0"));
  }

  @ParameterizedTest
  @CsvSource({"hudi, false", "parquet, true"})
  void aRestoreLeavesOneLetterForEachRecordThatTheTableLacks(String kind, boolean ledgerIsLost) {
    String to = kind + ": lake";
    pipeline(STRICT, "", to, "");
    send(letter(1, 1), taken(2, 1));
    Runnable restore = backUp();
    send(letter(3, 1), taken(4, 1));
    restore.run();
    if (ledgerIsLost) {
      loseLedger();
    }
    rig.drain();
    assertThat(rig.deadLetters()).hasSize(2);
    replayLoosely("", to);

    // The backup lacks both replays. It reads one of the records again, and the other waits anew.
    restore.run();
    rig.drain();
    assertThat(rig.deadLetters()).hasSize(1);
    replayLoosely("", to);
    assertThat(text(rig.spark().read().format(kind).load(lake().toString()), "id"))
        .containsExactlyInAnyOrder("1", "2", "3", "4");
    assertThat(rig.deadLetters()).isEmpty();
  }

  @Test
  void aRestoreThatLosesOnlyAReplayOffersItsLettersAgain() {
    pipeline(STRICT, "", "hudi: lake", "");
    send(letter(1, 1));
    Runnable restore = backUp();
    replayLoosely("", "hudi: lake");
    restore.run();
    rig.drain();
    replayLoosely("", "hudi: lake");
    assertThat(rows("id")).containsExactly("1");
  }
}
