package dev.lakehop.writer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehop.lake.table.ExportCursor;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.ledger.Ledger;
import dev.lakehop.streaming.ledger.StageId;
import dev.lakehop.streaming.stage.RunningStage;
import dev.lakehop.streaming.stage.Surroundings;
import dev.lakehop.testkit.Message;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UpkeepTest extends LakeTest {
  private static List<Message> inserts(int from, int to) {
    return IntStream.range(from, to).mapToObj(id -> order(id, 1, id)).toList();
  }

  @ParameterizedTest
  @CsvSource({"id, merge_on_read", "'', merge_on_read", "'', copy_on_write"})
  void manySmallCommitsLeaveFewFiles(String key, String type) {
    pipeline(
        ORDERS,
        key,
        "hudi: lake, table_type: %s, options: {hoodie.clean.commits.retained: 2, hoodie.keep.max.commits: 5, hoodie.compact.inline.max.delta.commits: 3}"
            .formatted(type),
        "max_rows_per_batch: 2");
    send(inserts(0, 50));
    send(inserts(50, 56));

    assertThat(rows("count(*)", "count(DISTINCT _hoodie_record_key)", "sum(amount)"))
        .containsExactly("56,56,1540");
    assertThat(rows("count(DISTINCT substring_index(_hoodie_file_name, '_', 1))"))
        .containsExactly("1");
    assertThat(files("[^/]*|.*/changes/.*")).hasSizeLessThan(18);
    assertThat(files(".hoodie/timeline/[^/]*commit")).hasSizeLessThan(7);
    assertThat(faults()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"merge_on_read", "copy_on_write"})
  void smallAppendsShareAGroupAndLeaveALargeOneAlone(String type) {
    pipeline(ORDERS, "", "hudi: lake, table_type: " + type, "");
    send(inserts(0, 50_000));
    var large = files("[^/]*parquet");
    send(inserts(50_000, 50_002));
    send(inserts(50_002, 50_005));

    String groups = "count(DISTINCT substring_index(_hoodie_file_name, '_', 1))";
    assertThat(rows("count(*)", groups)).containsExactly("50005," + (large.size() + 1));
    assertThat(faults()).isEmpty();
  }

  @Test
  void historyIsKeptForAnExporterUntilItsCursorHasPassed() {
    rig.pipeline(
        """
        topics: {$in: {partitions: 1, key: [id], columns: {%s}}}
        write:
          store:
            from: {topic: $in}
            max_rows_per_batch: 1
            to:
              hudi: lake
              table_type: copy_on_write
              options: {hoodie.clean.commits.retained: 1, hoodie.keep.max.commits: 4}
        export: {feed: {from: {hudi: lake}, to: {topic: $feed}}}
        """
            .formatted(ORDERS));
    rig.drain("store");
    send(inserts(0, 10));
    List<HoodieInstant> commits = client().getCommitsTimeline().getInstants();
    assertThat(commits).hasSize(11);
    assertThat(files("[^/]*parquet")).hasSize(10);

    Surroundings around = rig.surroundings();
    StageId feed = StageId.of(around.pipeline(), around.pipeline().stage("feed"));
    try (Ledger ledger = Ledger.take(around.kafka(), around.topics(), feed)) {
      ledger
          .state()
          .notes()
          .put(ExportCursor.NOTE, new ExportCursor(commits.get(6).getCompletionTime()));
      ledger.saveNotes();
      ledger.awaitVisible();
    }
    rig.drain("store");

    assertThat(client().getCommitsTimeline().getInstants())
        .containsAll(commits.subList(6, 11))
        .doesNotContain(commits.get(0));
    assertThat(files("[^/]*parquet")).hasSizeBetween(5, 7);
    assertThat(files(".*/changes/.*")).hasSizeBetween(4, 8);
  }

  @Test
  void aCompactionThatAStopLeftOpenIsFinishedAndHidesNoLaterRow() {
    orders("options: {hoodie.compact.inline.max.delta.commits: 1}");
    send(order(1, 1, 1), order(2, 1, 1));
    pipeline(
        ORDERS,
        "id",
        "hudi: lake, options: {hoodie.compact.inline.max.delta.commits: 1}",
        "max_rows_per_batch: 1");
    rig.produce("$in", List.of(order(1, 1, 2), order(1, 1, 3), order(1, 1, 4)));
    AtomicInteger batches = new AtomicInteger();
    Runnable crashInTheSecond =
        () -> {
          if (batches.incrementAndGet() == 2) {
            throw new LakehopException("the test's crash");
          }
        };
    assertThatThrownBy(() -> drainInterrupted(() -> {}, crashInTheSecond))
        .hasMessageContaining("crash");
    assertThat(client().getActiveTimeline().filterPendingCompactionTimeline().getInstants())
        .hasSize(1);
    assertThat(rows("id", "amount")).containsExactlyInAnyOrder("1,2", "2,1");

    rig.drain();
    assertThat(client().getActiveTimeline().filterInflightsAndRequested().getInstants()).isEmpty();
    assertThat(rows("id", "amount")).containsExactlyInAnyOrder("1,4", "2,1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hudi", "parquet"})
  void aLargeBatchWithNoKeysBecomesOneFileForEachTask(String kind) {
    pipeline(ORDERS, "", kind + ": lake", "");
    send(inserts(0, 200_000));

    assertThat(files("[^/]*parquet")).hasSize(2);
    assertThat(text(rig.spark().read().format(kind).load(lake().toString()), "count(*)", "sum(id)"))
        .containsExactly("200000,19999900000");
    assertThat(faults()).isEmpty();
  }

  @Test
  void aTableThatOutgrowsItsShardKeepsOneRowAKey() {
    orders("order_by: at, delete_when: amount < 0");
    send(
        Stream.concat(
                inserts(0, 100).stream(), IntStream.range(90, 110).mapToObj(id -> order(id, 5, -1)))
            .toList());
    send(IntStream.range(0, 260_000).mapToObj(n -> order(n % 1000, 2, 7)).toList());
    send(IntStream.range(0, 1000).mapToObj(id -> order(id, 1 + id % 2 * 2, 8)).toList());

    assertThat(files(".*log.1_1-0-0")).as("the second shard's logs").isNotEmpty();
    assertThat(rows("count(*)", "count(DISTINCT id)", "sum(amount)"))
        .containsExactly("980,980," + 490 * 15);
    assertThat(faults()).isEmpty();
  }

  @Test
  void cleaningThatIsDueBeforeEveryBatchLeavesCompactionItsTurn() {
    String to =
        "hudi: lake, options: {hoodie.clean.hours.retained: 1, hoodie.keep.min.commits: 1,"
            + " hoodie.keep.max.commits: 2, hoodie.compact.inline.max.delta.commits: 1}";
    pipeline(ORDERS, "id", to, "max_rows_per_batch: 1, every: 5s");
    send(order(1, 1, 0));
    rig.produce("$in", IntStream.range(1, 100).mapToObj(n -> order(1, 1, n)).toList());
    RunningStage running = rig.start("store");
    await(() -> client().getActiveTimeline().filterPendingCompactionTimeline().countInstants() > 0);
    running.stop();
    running.ended().join();
    assertThat(rig.observe("store").ledger().total().read()).isLessThan(100);
  }
}
