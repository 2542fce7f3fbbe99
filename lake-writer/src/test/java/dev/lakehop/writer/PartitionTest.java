package dev.lakehop.writer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.testkit.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionTest extends LakeTest {
  @Test
  void anyStringIsAPartitionValueAndStaysInsideTheTable() {
    orders("partition_by: [region]");
    List<String> regions =
        List.of("a/b", "a=b", "../../up", "50%2F", "ü 東", ".hoodie", "x:y?&#", "null", "", "a+b");
    for (int amount = 1; amount <= 2; amount++) {
      List<Message> orders = new ArrayList<>();
      for (int i = 0; i < regions.size(); i++) {
        orders.add(order(i, 1, regions.get(i), "new", amount));
      }
      orders.add(json("99", "{'id':99,'amount':%d}".formatted(amount)));
      send(orders);
    }
    send(order(100, 1, "x".repeat(300), "new", 1));

    assertThat(text(table().where("id < 99 AND amount = 2"), "region"))
        .containsExactlyInAnyOrderElementsOf(regions);
    assertThat(text(table().where("id = 99"), "region IS NULL")).containsExactly("true");
    assertThat(text(table().where("region = 'a/b'"), "id")).containsExactly("0");
    assertThat(text(table().where("region IN ('ü 東', '50%2F', 'a+b')"), "id"))
        .containsExactlyInAnyOrder("3", "4", "9");
    assertThat(text(table().where("region IS NULL"), "id")).contains("99");
    assertThat(rig.deadLetters())
        .singleElement()
        .extracting(DeadLetter::reason)
        .isEqualTo(Reason.QUERY);
    assertThat(faults()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"hudi, id", "hudi, ''", "parquet, ''"})
  void eachRowIsInItsOwnFolderThoughABatchHasMorePartitionsThanOpenFiles(String kind, String key) {
    pipeline(ORDERS, key, kind + ": lake, partition_by: [region]", "");
    List<String> expected = new ArrayList<>();
    for (int amount = 1; amount <= 2; amount++) {
      List<Message> orders = new ArrayList<>();
      expected.subList(0, key.isEmpty() ? 0 : expected.size()).clear();
      for (int id = 0; id < 3000; id++) {
        orders.add(order(id, 1, "r" + id % 23, "new", amount));
        expected.add("%d,%d,r%d".formatted(id, amount, id % 23));
      }
      send(orders);
    }

    boolean hudi = kind.equals("hudi");
    Dataset<Row> rows = hudi ? table() : rig.spark().read().parquet(lake().toString());
    assertThat(text(rows, "id", "amount", hudi ? "substr(_hoodie_partition_path, 8)" : "region"))
        .hasSameSizeAs(expected)
        .containsAll(expected);
    assertThat(faults()).isEmpty();
  }

  @Test
  void expressionsAndTimesPartitionATableThatReadersCanPrune() {
    pipeline(
        "id: int, t: timestamp, local: timestamp_ntz, price: 'decimal(5,2)', ok: boolean, s: string",
        "id",
        "hudi: lake, partition_by: [to_date(t) AS day, t, local, s, price, ok]",
        "");
    String row =
        "{'id':%d,'t':'2024-01-0%dT10:20:30.500Z','local':'2024-05-06T07:08:09.000','price':1.50,"
            + "'ok':true,'s':'x'}";
    send(json("1", row.formatted(1, 1)), json("2", row.formatted(2, 2)), json("3", "{'id':3}"));
    send(json("1", row.formatted(1, 3)), json("2", row.formatted(2, 2)));

    assertThat(rows("id", "day", "t", "local", "price", "ok", "s"))
        .containsExactlyInAnyOrder(
            "1,2024-01-03,2024-01-03 10:20:30.5,2024-05-06T07:08:09,1.50,true,x",
            "2,2024-01-02,2024-01-02 10:20:30.5,2024-05-06T07:08:09,1.50,true,x",
            "3,null,null,null,null,null,null");
    Map<String, String> found =
        Map.of(
            "day = '2024-01-02'", "2",
            "day > '2024-01-02'", "1",
            "day IS NULL", "3",
            "t = '2024-01-03 10:20:30.5'", "1");
    found.forEach((where, id) -> assertThat(text(table().where(where), "id")).containsExactly(id));
  }

  @ParameterizedTest
  @CsvSource({
    "date, 2024-01-01, 2024-02-01",
    "int, -1, 5",
    "timestamp, 2024-01-01T10:00:00Z, 2024-01-01T11:00:00Z",
    "string, a b, c/d"
  })
  void aRangeOfPartitionsCanBeReadBesideTheNullOne(String type, String low, String high) {
    pipeline("id: int, p: " + type, "id", "hudi: lake, partition_by: [p]", "");
    String row = "{'id':%d,'p':'%s'}";
    send(
        json("1", row.formatted(1, low)), json("2", row.formatted(2, high)), json("3", "{'id':3}"));

    assertThat(text(table().where("p > '" + low + "'"), "id")).containsExactly("2");
    assertThat(text(table().where("p < '" + high + "'"), "id")).containsExactly("1");
    assertThat(text(table().where("p IS NULL"), "id")).containsExactly("3");
  }

  @Test
  void aPartitionThatWasRemovedByHandIsToldOfAndSwallowsNoRow() throws IOException {
    pipeline(ORDERS, "", "hudi: lake, partition_by: [region]", "");
    send(order(1, 1, "a", "new", 1), order(2, 1, "b", "new", 1));
    Path aside = Files.move(lake().resolve("region=a"), folder.resolve("aside"));
    send(order(3, 1, "b", "new", 1));
    assertThat(rig.err()).contains("region=a/.hoodie_partition_metadata is gone");
    assertThatThrownBy(() -> send(order(4, 1, "a", "new", 1)))
        .hasMessageContaining("region=a")
        .hasMessageContaining("is gone");
    Files.move(aside, lake().resolve("region=a"));
    rig.drain();
    assertThat(rows("id")).containsExactlyInAnyOrder("1", "2", "3", "4");
  }
}
