package dev.lakehop.writer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnsTest extends LakeTest {
  @Test
  void anyNameAndTypeComesBackAsDeclaredThroughLogsAndCompaction() {
    pipeline(
        """
        order id: int, order_id: tinyint, 1st: smallint, größe: float, a.b: binary,
            _hoodie_is_deleted: boolean, _hoodie_record_key: string, d: date, t: timestamp,
            local: timestamp_ntz, small: 'decimal(5,2)', big: 'decimal(38,10)',
            list: 'array<struct<`x y`: tinyint, member0: array<string>>>', m: 'map<int,date>',
            u: 'struct<member0: int>'\
        """,
        "order id",
        "hudi: lake, partition_by: [1st], options: {hoodie.compact.inline.max.delta.commits: 2}",
        "");
    String row =
        "{'order id':1,'order_id':%d,'1st':-300,'größe':1.5,'a.b':'AP8=','_hoodie_is_deleted':true,"
            + "'_hoodie_record_key':'k','d':'1000-01-01','t':'1500-01-01T00:00:00.000Z',"
            + "'local':'2024-01-01T02:30:00.000','small':-1.25,'big':1234567890123456789.0123456789,"
            + "'list':[{'x y':1,'member0':['a',null]},null],'m':{'7':'2024-01-01'},'u':{'member0':1}}";
    for (int version = 1; version <= 3; version++) {
      send(json("1", row.formatted(version)));
      assertThat(declaredRows()).containsExactly(row.formatted(version));
    }
    assertThat(files("[^.].*parquet")).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"merge_on_read", "copy_on_write"})
  void columnsAreAddedAndWidenedAndOneThatIsLeftOutKeepsItsData(String type) {
    String to = "hudi: lake, order_by: n, table_type: " + type;
    pipeline(
        "id: int, n: int, old: string, p: 'decimal(5,2)', s: 'struct<a: int, b: float>'",
        "id",
        to,
        "");
    String first = "{'id':%d,'n':5,'old':'x','p':1.25,'s':{'a':1,'b':0.5}}";
    send(json("1", first.formatted(1)));
    send(json("2", first.formatted(2)));
    pipeline(
        "id: int, n: int, p: 'decimal(5,2)', s: 'struct<c: string, b: float>', new: date",
        "id",
        to,
        "");
    send(json("3", "{'id':3,'n':5,'s':{'c':'c','b':2},'new':'2024-01-01'}"));
    assertThat(rows("id", "old", "new", "s.a", "s.c"))
        .containsExactlyInAnyOrder(
            "1,x,null,1,null", "2,x,null,1,null", "3,null,2024-01-01,null,c");

    pipeline(
        "id: bigint, n: bigint, p: 'decimal(20,3)', s: 'struct<b: double, d: int>'", "id", to, "");
    send(json("1", "{'id':1,'n':4}"), json("2", "{'id':2,'n':5000000000,'p':0.001}"));
    assertThat(declaredRows())
        .containsExactlyInAnyOrder(
            "{'id':1,'n':5,'old':'x','p':1.250,'s':{'a':1,'b':0.5}}",
            "{'id':2,'n':5000000000,'p':0.001}",
            "{'id':3,'n':5,'s':{'b':2.0,'c':'c'},'new':'2024-01-01'}");
  }

  @Test
  void aChangeThatWouldHarmTheTableIsRefusedByNameBeforeAnythingIsWritten() {
    String columns = "id: int, n: bigint, s: 'struct<a: string>'";
    pipeline(columns, "id", "hudi: lake", "");
    send(json("1", "{'id':1,'n':1}"));
    List<Path> before = files(".*");

    Map.of(
            List.of(columns.replace("bigint", "int"), ""), "\"n\" is bigint",
            List.of(columns.replace("bigint", "double"), ""), "\"n\" is bigint",
            List.of(columns.replace("a: string", "a: int"), ""), "\"s.a\" is string",
            List.of(columns.replace("id: int", "id: double"), ""), "\"id\" is int",
            List.of(columns, "key: [n]"), "made with key",
            List.of(columns, "order_by: n"), "made with order_by",
            List.of(columns, "partition_by: [n]"), "made with partition_by",
            List.of(columns, "table_type: copy_on_write"), "made with table_type")
        .forEach((change, message) -> {
          pipeline(change.get(0), "id", "hudi: lake, " + change.get(1), "");
          assertThatThrownBy(rig::drain).hasMessageContaining(message);
        });
    assertThat(files(".*")).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "order_by: ammount | Did you mean \"amount\"?",
        "key: [idd] | Did you mean \"id\"?",
        "key: [], order_by: at | order_by needs a key",
        "partition_by: [regoin] | Did you mean \"region\"?",
        "partition_by: [upper(region)] | give it a name",
        "partition_by: [upper(region) AS status] | there is a column \"status\" already",
        "partition_by: [array(id) AS a] | is of type array<bigint>",
        "partition_by: [rand() AS r] | from the row alone",
        "delete_when: amount | is not a condition",
        "delete_when: max(amount) > 1 | from the row alone",
        "delete_when: amount >>>> | Syntax error",
        "options: {hoodie.datasource.hive_sync.enable: true} | catalogs are not synced",
        "options: {hoodie.datasource.write.precombine.field: at} | \"order_by\" decides",
        "options: {hoodie.clean.commits.retained: none} | must be a whole number",
        "options: {hoodie.clean.policy: KEEP_LATEST_FILE_VERSIONS} | an export has yet to send",
        "options: {hoodie.no.such.thing: 1} | would have no effect"
      })
  void aMistakeIsFoundWithNoBrokerAndNamesItsCause(String to, String cause) {
    rig.pipeline(
        "topics: {$in: {key: [id], columns: {%s}}}\nwrite: {store: {from: {topic: $in}, to: {hudi: lake, %s}}}"
            .formatted(ORDERS, to));

    assertThat(rig.check()).singleElement().asString().contains(cause);
  }

  @Test
  void aWideningThatStoppedAfterItsRewriteIsFinishedByTheNextStart() throws IOException {
    pipeline("id: int, n: int", "id", "hudi: lake", "");
    send(json("1", "{'id':1,'n':7}"));
    pipeline("id: int, n: bigint", "id", "hudi: lake", "");
    rig.drain();
    String last = client().getCommitsTimeline().lastInstant().get().requestedTime();
    for (Path file : files(".hoodie/timeline/" + last + ".*deltacommit.*")) {
      Files.delete(file);
    }
    rig.drain();
    assertThat(rows("n", "typeof(n)")).containsExactly("7,bigint");
  }

  @Test
  void aBatchThatACrashLeftOpenCanBeFinishedAfterAWideningWasRefused() {
    pipeline("id: int, n: int", "id", "hudi: lake", "");
    rig.produce("$in", List.of(json("1", "{'id':1,'n':5000000000}"), json("2", "{'id':2,'n':2}")));
    rig.crashAfterOutput("store");
    pipeline("id: int, n: bigint", "id", "hudi: lake", "");
    assertThatThrownBy(rig::drain).hasMessageContaining("with the earlier settings");
    pipeline("id: int, n: int", "id", "hudi: lake", "");
    rig.drain();
    assertThat(rows("n")).containsExactly("2");
  }
}
