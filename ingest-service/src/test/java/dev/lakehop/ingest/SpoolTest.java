package dev.lakehop.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehop.streaming.stage.RunningStage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

class SpoolTest extends SocketRig {
  /** Gets the line with id 0 into the topic, and leaves the texts acknowledged in the spool. */
  private void leaveInSpool(String... texts) {
    pipeline(ID, listen(""), ", every: 1h");
    RunningStage running = rig.start("intake");
    send(lines(0, 1));
    await(() -> batches().size() == 1);
    for (String text : texts) {
      assertThat(send(text)).startsWith("ok ");
    }
    stop(running);
  }

  @Test
  void acknowledgedLinesSurviveACrashOnceAndATornWriteIsDropped() throws IOException {
    leaveInSpool(lines(1, 500));
    assertThat(lag()).isPositive();
    Files.write(
        segments().get(0), new byte[] {-1, 'L', 'H', -2, 0, 0, 1}, StandardOpenOption.APPEND);
    rig.crashAfterOutput("intake");
    rig.drain();
    assertThat(ids()).isEqualTo(range(0, 500));
    assertThat(lag()).isZero();
  }

  @Test
  void aBacklogOfSeveralFilesIsSharedOutInOrder() {
    leaveInSpool(
        each(1, 20_000, id -> "{\"id\":" + id + ",\"pad\":\"" + "x".repeat(900) + "\"}\n"));
    assertThat(segments()).hasSizeGreaterThan(1);
    rig.crashAfterOutput("intake");
    rig.drain();
    assertThat(ids()).isEqualTo(range(0, 20_000));
    assertThat(segments()).isEmpty();
  }

  @Test
  void aBatchHasNoMoreRowsThanAllowed() {
    pipeline(ID, listen(""), ", max_rows_per_batch: 10");
    rig.start("intake");
    send(lines(0, 35));
    await(() -> lag() == 0);
    assertThat(ids()).isEqualTo(range(0, 35));
    assertThat(batches()).allMatch(batch -> batch.counts().read() <= 10);
  }

  @Test
  void aLostSpoolStopsTheStageUntilAReset() throws IOException {
    leaveInSpool(lines(1, 5));
    FileUtils.deleteDirectory(spool().toFile());
    assertThatThrownBy(rig::drain)
        .hasMessageContainingAll("is missing", "lakehop reset intake --accept-loss");
    assertThat(rig.reset("intake").loss()).isPresent();
    pipeline(ID, listen(""));
    rig.start("intake");
    send(lines(1, 3));
    await(() -> ids().size() == 3);
    assertThat(ids()).isEqualTo(range(0, 3));
  }

  @Test
  void aSpoolThatWasEmptyMayBeLostInPartOrWhole() throws IOException {
    leaveInSpool();
    Files.delete(spool().resolve("head"));
    rig.drain();
    FileUtils.deleteDirectory(spool().toFile());
    rig.drain();
    assertThat(ids()).containsExactly(0);
  }

  @Test
  void aCutOrDamagedSpoolStopsTheStageAndAResetKeepsWhatIsWhole() throws IOException {
    leaveInSpool(lines(11, 12), lines(22, 23), lines(33, 34), lines(44, 45));
    Path file = segments().get(0);
    String bytes = Files.readString(file, StandardCharsets.ISO_8859_1).replace("\":22}", "\":23}");
    Files.writeString(file, bytes.substring(0, bytes.length() - 3), StandardCharsets.ISO_8859_1);
    assertThatThrownBy(rig::drain).hasMessageContaining("missing or damaged in the spool");
    assertThat(rig.reset("intake").loss()).isPresent();
    rig.drain();
    assertThat(ids()).containsExactly(0, 11, 33);
  }

  @Test
  void whileTheSpoolCannotBeWrittenSendersWaitAndNothingIsLost() throws IOException {
    pipeline(ID, listen(""));
    rig.start("intake");
    Path obstacle = Files.createDirectory(spool().resolve("0".repeat(19) + ".lines"));
    CompletableFuture<String> answer = CompletableFuture.supplyAsync(() -> send(lines(0, 5)));
    await(() -> rig.err().contains("senders wait"));
    assertThat(answer).isNotDone();
    Files.delete(obstacle);
    assertThat(answer.join()).isEqualTo("ok 5\n");
    await(() -> ids().size() == 5);
  }
}
