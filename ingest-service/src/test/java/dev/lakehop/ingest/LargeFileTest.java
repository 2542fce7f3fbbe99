package dev.lakehop.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehop.streaming.ledger.Json;
import dev.lakehop.streaming.stage.RunningStage;
import dev.lakehop.testkit.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LargeFileTest extends IngestRig {
  private static final int ROWS = 12_000;
  private static final int BAD = 11_000;
  private static final String PAD = "x".repeat(800);
  private static final String KEYED = "{partitions: 2, key: [k], columns: {k: int, id: int}}";

  private static String object(int id) {
    return "{\"k\":%s,\"id\":%d,\"pad\":\"%s\"}".formatted(id == BAD ? "null" : id % 7, id, PAD);
  }

  private void assertEveryRowOnceInOrder(String letter) {
    Map<String, List<Integer>> byKey =
        rig.records("$in").stream()
            .collect(
                Collectors.groupingBy(
                    Message::key,
                    Collectors.mapping(m -> m.json().get("id").asInt(), Collectors.toList())));
    assertThat(byKey)
        .isEqualTo(
            range(0, ROWS).stream()
                .filter(id -> id != BAD)
                .collect(Collectors.groupingBy(id -> "" + id % 7)));
    assertThat(letters()).containsExactly(letter);
  }

  private void assertSpreadOverTasks(String letter) {
    rig.crashAfterOutput("intake");
    assertThat(
            Json.read(
                    rig.observe("intake").ledger().openPlan().orElseThrow().range(), JsonNode.class)
                .get("pieces"))
        .hasSize(2);
    rig.drain();
    assertEveryRowOnceInOrder(letter);
  }

  @Test
  void linesAreSpreadOverTasksAndKeepTheirOrderAndNumbers() throws IOException {
    pipeline(KEYED, "files: inbox, format: json");
    put("a", each(0, ROWS, id -> object(id) + "\n"));
    assertSpreadOverTasks("missing a:" + (BAD + 1));
    age(inbox("a"), Duration.ofHours(1));
    rig.drain();
    assertThat(rig.observe("intake").ledger().total().read()).isEqualTo(ROWS);
  }

  @Test
  void rowsWithNoKeyFillEveryPartitionInOrder() throws IOException {
    pipeline("{partitions: 3, columns: {id: int}}", "files: inbox, format: json");
    put("a", each(0, ROWS, id -> object(id) + "\n"));
    rig.crashAfterOutput("intake");
    rig.drain();
    List<Integer> ids = ids();
    assertThat(ids.stream().sorted().toList()).isEqualTo(range(0, ROWS));
    assertThat(batches().get(0).output()).hasSize(3);
    assertThat(IntStream.range(1, ROWS).filter(i -> ids.get(i) < ids.get(i - 1)).count())
        .isLessThan(3);
  }

  @Test
  void whereATasksKeylessRowsGoDoesNotDependOnHowManyCameBeforeThem() throws IOException {
    pipeline("{partitions: 2, columns: {id: int}}", "files: inbox, format: json");
    put("bad", "bad\n");
    rig.drain();
    put("a", each(0, ROWS, id -> object(id) + "\n"));
    // With the replay there are more tasks than partitions, so the rows are shuffled.
    rig.replay();
    rig.drain();
    List<Integer> ids = ids();
    assertThat(ids).hasSize(ROWS);
    assertThat(IntStream.range(1, ROWS).filter(i -> ids.get(i) != ids.get(i - 1) + 1))
        .hasSizeLessThan(2);
  }

  @Test
  void anArrayOnOneLineIsSpreadOverTasks() throws IOException {
    pipeline(KEYED, "files: inbox, format: json");
    put("a", range(0, ROWS).stream().map(LargeFileTest::object).collect(joining(",", "[", "]")));
    assertSpreadOverTasks("missing a:1");
  }

  @Test
  void csvWhoseCellsLookLikeRowsIsSpreadOverTasks() throws IOException {
    pipeline(KEYED, "files: inbox, format: csv");
    put(
        "a",
        "k,id,pad\n"
            + each(
                0,
                ROWS,
                id -> "%s,%d,\"\n0,0,%s\n\"\n".formatted(id == BAD ? "" : id % 7, id, PAD)));
    assertSpreadOverTasks("missing a:" + (2 + 3 * BAD));
  }

  @Test
  void aTaskReadsByAHeaderThatLiesInAnEarlierTasksPart() throws IOException {
    pipeline(KEYED, "files: inbox, format: csv");
    put(
        "a",
        "k,id,pad\n0,0,x\nid,k,pad\n"
            + each(1, ROWS, id -> "%d,%s,%s\n".formatted(id, id == BAD ? "" : id % 7, PAD)));
    assertSpreadOverTasks("missing a:" + (BAD + 3));
  }

  @Test
  void aSmallArchiveThatUnpacksToMuchIsSpreadOverBatches() throws IOException {
    pipeline(ID, "files: inbox, format: json");
    put("a.gz", gzip(each(0, 80, id -> " ".repeat(1 << 20) + lines(id, id + 1)).getBytes(UTF_8)));
    rig.drain();
    assertThat(ids()).isEqualTo(range(0, 80));
    assertThat(batches()).extracting(batch -> batch.counts().read()).containsExactly(64L, 16L);
  }

  @Test
  void aLargeFileWhoseTimeChangedUnderAnOpenBatchStopsTheStageUntilItIsSetBack()
      throws IOException {
    pipeline(KEYED, "files: inbox, format: json");
    FileTime written = Files.getLastModifiedTime(put("a", each(0, ROWS, id -> object(id) + "\n")));
    rig.crashAfterOutput("intake");
    age(inbox("a"), Duration.ofHours(1));
    assertThatThrownBy(rig::drain).hasMessageContaining("Put it back as it was, with its time of");
    Files.setLastModifiedTime(inbox("a"), written);
    rig.drain();
    assertEveryRowOnceInOrder("missing a:" + (BAD + 1));
  }

  @Test
  void anArchiveIsSpreadOverBatchesAndTakenUpAgainAfterACrash() throws IOException {
    pipeline(KEYED, "files: inbox, format: json", ", max_rows_per_batch: 2500");
    put("a.gz", gzip(each(0, ROWS, id -> object(id) + "\n").getBytes(UTF_8)));
    rig.crashAfterOutput("intake");
    pipeline(KEYED, "files: inbox, format: json", ", max_rows_per_batch: 2500, every: 1h");
    RunningStage running = rig.start("intake");
    await(() -> batches().size() == 1);
    stop(running);
    rig.drain();
    assertThat(batches()).hasSize(5);
    assertEveryRowOnceInOrder("missing a.gz:" + (BAD + 1));
  }
}
