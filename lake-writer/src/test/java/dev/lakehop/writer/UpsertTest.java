package dev.lakehop.writer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.lake.table.OwnCommit;
import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.testkit.Message;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UpsertTest extends LakeTest {
  @Test
  void theHighestOrderWinsAndAmongEqualsTheLater() {
    orders("order_by: at");
    rig.drain();
    assertThat(table().count()).isZero();

    send(order(1, 9, 1), order(1, 5, 2), order(2, 5, 1), order(2, 5, 2), order(3, -5, 1));
    send(order(1, 7, 3), order(3, -5, 2), json("2", "{'id':2,'amount':9}"));

    assertThat(rows("id", "amount")).containsExactlyInAnyOrder("1,1", "2,2", "3,2");
    OwnCommit last = OwnCommit.latest(client()).orElseThrow();
    assertThat(List.of(last.inserted(), last.updated(), last.deleted(), last.rows()))
        .containsExactly(0L, 1L, 0L, 3L);
  }

  @ParameterizedTest
  @CsvSource({
    "string, a, é, b",
    "double, -2.5, 0.25, -0.5",
    "'decimal(30,2)', -1, 99999999999999999999.5, 20000000000000000000",
    "timestamp, 1969-01-01T00:00:00Z, 2024-01-01T01:00:00Z, 2024-01-01T02:00:00+02:00"
  })
  void valuesOfEachTypeAreOrderedAsInSql(String type, String low, String high, String between) {
    pipeline("id: int, n: int, v: '%s'".formatted(type), "id", "hudi: lake, order_by: v", "");
    String row = "{'id':1,'n':%d,'v':'%s'}";
    send(json("1", row.formatted(1, low)), json("1", row.formatted(2, high)));
    send(json("1", row.formatted(3, between)));

    assertThat(rows("n")).containsExactly("2");
  }

  @Test
  void aDeletedRowStaysDeletedAfterCompactionAndWithNothingButTheTable() {
    orders(
        "order_by: at, delete_when: \"status = 'gone'\","
            + " options: {hoodie.compact.inline.max.delta.commits: 1}");
    send(order(1, 1, 1), order(2, 1, 1), order(3, 9, 1));
    send(
        order(1, 5, "north", "gone", 0),
        order(2, 5, "north", "gone", 0),
        order(4, 5, "north", "gone", 0),
        erase(3));
    assertThat(files("[^/]*parquet")).hasSize(2);
    loseLedger();
    send(order(1, 3, 2), order(2, 7, 2), order(3, 1, 2), order(4, 4, 2));

    assertThat(rows("id", "amount")).containsExactlyInAnyOrder("2,2", "3,2");
  }

  @Test
  void aCrashBetweenTheFilesAndTheLedgerDoublesNothing() {
    pipeline(ORDERS, "", "hudi: lake", "");
    send(order(1, 1, 1));
    rig.produce("$in", List.of(order(2, 1, 1), json("3", "{"), order(1, 1, 1)));
    rig.crashAfterOutput("store");
    assertThat(rows("id")).containsExactly("1");
    rig.drain();

    assertThat(rows("id")).containsExactlyInAnyOrder("1", "1", "2");
    assertThat(rig.deadLetters()).hasSize(1);
    assertThat(files(".*/staging/.*")).isEmpty();
    assertThat(faults()).isEmpty();
  }

  @Test
  void aRowThatMakesAnExpressionFailIsADeadLetterAndCanBeReplayedOnce() {
    orders("delete_when: 10 / amount < 0");
    send(order(1, 1, 0), order(2, 1, 5), new Message(null, null), new Message("x", null));
    assertThat(rig.deadLetters())
        .extracting(DeadLetter::reason)
        .containsExactlyInAnyOrder(Reason.QUERY, Reason.MISSING, Reason.TYPE);

    orders("delete_when: \"nullif(amount, 0) BETWEEN -100 AND 0\"");
    rig.replay();
    rig.crashAfterOutput("store");
    rig.drain();

    assertThat(rows("id")).containsExactlyInAnyOrder("1", "2");
    assertThat(rig.deadLetters()).hasSize(2);
  }

  @Test
  void keysOfSeveralColumnsNeverCollide() {
    pipeline("a: string, b: string, n: int", "", "hudi: lake, key: [a, b]", "");
    List<String> keys =
        List.of("'a':'x,b:y','b':'z'", "'a':'x','b':'y,b:z'", "'a':'','b':''", "'a':''", "'b':''");
    for (int n = 1; n <= 2; n++) {
      String rest = ",'n':" + n + "}";
      send(keys.stream().map(key -> json(null, "{" + key + rest)).toList());
    }
    send(new Message("{\"b\":\"\"}", null));

    assertThat(declaredRows())
        .containsExactlyInAnyOrderElementsOf(
            keys.stream().limit(4).map(key -> "{" + key + ",'n':2}").toList());
  }

  @Test
  void anEmptyKeyAndANullKeyAreKeysLikeAnyOther() {
    pipeline("k: string, n: int", "", "hudi: lake, key: [k]", "");
    for (int n = 1; n <= 2; n++) {
      String rest = "'n':" + n + "}";
      send(
          json(null, "{'k':''," + rest),
          json(null, "{" + rest),
          json(null, "{'k':'\\\\N'," + rest));
    }

    assertThat(rows("k", "n")).containsExactlyInAnyOrder(",2", "null,2", "\\N,2");
  }
}
