package dev.lakehop.writer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.pipeline.Write;
import dev.lakehop.streaming.stage.RunningStage;
import dev.lakehop.streaming.stage.StageContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.SaveMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OwnershipTest extends LakeTest {
  @ParameterizedTest
  @ValueSource(strings = {"hudi", "parquet"})
  void aFolderWithSomeoneElsesFilesIsLeftAlone(String kind) {
    pipeline(ORDERS, "id", kind + ": lake", "");
    Path theirs = rig.write("lake/day=1/theirs.parquet", "theirs");

    assertThatThrownBy(rig::drain).hasMessageContaining("did not write");
    assertThatThrownBy(() -> rig.reset("store")).hasMessageContaining("did not write");
    assertThat(files(".*")).containsExactly(theirs);
  }

  @Test
  void anotherStageIsRefusedUntilAResetHandsTheTableOver() {
    pipeline(ORDERS, "", "hudi: lake", "");
    send(order(1, 1, 1));
    RunningStage first = rig.start("store");
    rig.pipeline(
        "topics: {$in: {columns: {%s}}}\nwrite: {renamed: {from: {topic: $in}, to: {hudi: lake}}}"
            .formatted(ORDERS));
    assertThatThrownBy(rig::drain).hasMessageContaining("lakehop reset renamed");

    assertThat(rig.reset("renamed").loss()).isEmpty();
    rig.produce("$in", List.of(order(2, 1, 1)));
    assertThatThrownBy(() -> first.ended().join()).hasMessageContaining("given to another stage");
    rig.drain();
    assertThat(rows("id")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void aCopyThatWakesAfterItsReplacementHasWrittenAddsNothing() {
    pipeline(ORDERS, "", "hudi: lake", "");
    rig.produce("$in", List.of(order(1, 1, 1)));
    Runnable replace =
        () -> {
          moveElsewhere();
          send(order(2, 1, 1));
        };

    assertThatThrownBy(() -> drainInterrupted(replace, () -> {}))
        .hasMessageContaining("another copy");
    assertThat(rows("id")).containsExactlyInAnyOrder("1", "2");
    assertThat(faults()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"hudi", "parquet"})
  void aCommitThatTheLedgerDecidedIsFinishedByTheNextStart(String kind) {
    pipeline(ORDERS, "", kind + ": lake", "");
    rig.produce("$in", List.of(order(1, 1, 1)));
    Runnable crash =
        () -> {
          throw new LakehopException("the test's crash");
        };
    assertThatThrownBy(() -> drainInterrupted(() -> {}, crash)).hasMessageContaining("crash");
    assertThat(files(".*parquet")).isEmpty();

    send(order(2, 1, 1));
    assertThat(text(rig.spark().read().format(kind).load(lake().toString()), "id"))
        .containsExactlyInAnyOrder("1", "2");
    assertThat(rig.observe("store").ledger().total().read()).isEqualTo(2);
  }

  @Test
  void aCommitThatWasHalfMovedIsFinishedEvenWithNoLedger() throws IOException {
    pipeline(ORDERS, "", "parquet: lake, partition_by: [id]", "");
    rig.drain();
    Path blocked = rig.write("lake/id=2", "");
    assertThatThrownBy(() -> send(order(1, 1, 1), order(2, 1, 1)))
        .isInstanceOf(LakehopException.class);

    Files.delete(blocked);
    loseLedger();
    rig.drain();
    assertThat(text(rig.spark().read().parquet(lake().toString()), "id"))
        .containsExactlyInAnyOrder("1", "2");
    assertThat(rig.observe("store").ledger().total().read()).isZero();
  }

  @Test
  void aTableThatIsRestoredOrRemovedIsBroughtUpToDateFromTheTopic() throws IOException {
    pipeline(ORDERS, "", "hudi: lake", "");
    send(order(1, 1, 1));
    Runnable restore = backUp();
    send(order(2, 1, 1));
    rig.produce("$in", List.of(order(3, 1, 1)));
    rig.crashAfterOutput("store");

    restore.run();
    assertThat(faults()).singleElement().asString().contains("the ledger has");
    rig.drain();
    assertThat(rows("id")).containsExactlyInAnyOrder("1", "2", "3");

    FileUtils.deleteDirectory(lake().toFile());
    assertThat(faults()).singleElement().asString().contains("is gone");
    rig.drain();
    assertThat(rows("id")).containsExactlyInAnyOrder("1", "2", "3");
    assertThat(rig.err()).contains("goes on from what the table holds").contains("written anew");
  }

  @Test
  void aTopicMadeAnewStopsTheStageUntilTheLossIsAccepted() {
    orders("");
    send(order(1, 1, 1));
    deleteTopic(rig.named("$in"));
    orders("");
    assertThatThrownBy(() -> send(order(2, 1, 1))).hasMessageContaining("--accept-loss");

    assertThat(rig.reset("store").loss()).isPresent();
    StageContext context = rig.observe("store");
    assertThat(new LakeWriter().lag((Write) context.stage(), context)).isEqualTo(1);
    rig.drain();
    assertThat(rows("id")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void aCommitByAnotherProgramStopsTheStageAndFailsTheAudit() {
    orders("");
    send(order(1, 1, 1));
    rig.spark()
        .sql("SELECT 2L AS id, 'x' AS region, 'x' AS status, 1 AS amount, 1 AS at")
        .write()
        .format("hudi")
        .option("hoodie.datasource.write.operation", "bulk_insert")
        .option("hoodie.metadata.enable", "false")
        .option("hoodie.embed.timeline.server", "false")
        .mode(SaveMode.Append)
        .save(lake().toString());

    assertThatThrownBy(rig::drain).hasMessageContaining("another program made the commit");
    assertThat(faults()).anyMatch(fault -> fault.contains("another program made the commit"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"hudi", "parquet"})
  void aTableThatIsRestoredUnderARunningStageLosesNoRow(String kind) {
    pipeline(ORDERS, "", kind + ": lake", "");
    send(order(1, 1, 1));
    Runnable restore = backUp();
    send(order(2, 1, 1));
    RunningStage running = rig.start("store");
    restore.run();
    rig.produce("$in", List.of(order(3, 1, 1)));
    await(running.ended()::isDone);
    assertThatThrownBy(running.ended()::join).hasMessageContaining("was restored or removed");
    rig.drain();
    assertThat(text(rig.spark().read().format(kind).load(lake().toString()), "id"))
        .containsExactlyInAnyOrder("1", "2", "3");
  }

  @ParameterizedTest
  @CsvSource({"hudi, .hoodie/hoodie.properties", "parquet, _lakehop/contents"})
  void aTableWithoutItsRecordsIsNotWrittenAgainOnTopOfItsFiles(String kind, String records) {
    pipeline(ORDERS, "", kind + ": lake", "");
    send(order(1, 1, 1));
    FileUtils.deleteQuietly(lake().resolve(records).toFile());
    List<Path> before = files(".*");
    assertThatThrownBy(rig::drain).hasMessageContaining("Restore the whole table");
    assertThat(files(".*")).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"hudi", "parquet"})
  void aDeadLetterIsNotReplayedAgainAfterTheLedgerIsLost(String kind) {
    pipeline("id: int, n: int not null", "", kind + ": lake", "");
    send(json(null, "{'id':1}"));
    assertThat(rig.deadLetters()).hasSize(1);
    pipeline("id: int, n: int", "", kind + ": lake", "");
    rig.replay();
    rig.drain();
    loseLedger();
    rig.drain();
    rig.replay();
    rig.drain();
    assertThat(text(rig.spark().read().format(kind).load(lake().toString()), "id"))
        .containsExactly("1");
    assertThat(rig.deadLetters()).isEmpty();
  }
}
