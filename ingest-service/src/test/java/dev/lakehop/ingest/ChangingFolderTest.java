package dev.lakehop.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehop.streaming.stage.RunningStage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that change or go at the worst moment. */
class ChangingFolderTest extends IngestRig {
  private static final String JSON = "files: inbox, format: json";
  private static final String CSV = "files: inbox, format: csv";
  private static final String KEYED = "{partitions: 1, key: [k], columns: {k: int, id: int}}";

  @Test
  void laterFilesWaitForAnUnfinishedLastRowHoweverOldItsFileSaysItIs() throws IOException {
    pipeline(KEYED, CSV);
    age(put("a", "k,id\n1,0\n1,1"), Duration.ofSeconds(9));
    age(put("b", "k,id\n1,\"2\n1,3\n"), Duration.ofSeconds(8));
    age(put("c", "k,id\n1,4\n"), Duration.ofSeconds(7));
    RunningStage running = rig.start("intake");
    await(() -> rig.err().contains("later files wait"));
    assertThat(ids()).containsExactly(0);
    age(put(".a", "k,id\n1,0\n1,11"), Duration.ofHours(1));
    Files.move(inbox(".a"), inbox("a"), StandardCopyOption.ATOMIC_MOVE);
    await(() -> batches().size() > 1);
    append("a", "1\n");
    await(() -> ids().size() == 2 && rig.err().contains("inbox/b is ended"));
    assertThat(ids()).containsExactly(0, 111);
    stop(running);
    rig.drain();
    assertThat(ids()).containsExactly(0, 111, 3, 4);
  }

  @Test
  void aFileThatGoesWhileItsLastRowWaitsStopsTheStage() throws IOException {
    pipeline(KEYED, CSV);
    put("a", "k,id\n1,0\n1,1");
    RunningStage running = rig.start("intake");
    await(() -> batches().size() == 1);
    Path aside = Files.move(inbox("a"), folder.resolve("a"));
    assertThatThrownBy(running.ended()::join)
        .hasMessageContaining("inbox/a was removed or replaced with about 3 bytes unread");
    Files.move(aside, inbox("a"));
    rig.drain();
    assertThat(ids()).containsExactly(0, 1);
  }

  @Test
  void aFileThatGoesBeforeItsTurnStopsTheStageButOneThatIsRenamedOrPackedDoesNot()
      throws IOException {
    pipeline(ID, JSON, ", max_rows_per_batch: 2, every: 1h");
    age(put("a", lines(0, 2)), Duration.ofHours(1));
    put("b", lines(90, 92));
    put("c", lines(2, 4));
    put("d", lines(4, 6));
    put("e.old", lines(92, 94));
    RunningStage running = rig.start("intake");
    await(() -> batches().size() == 1);
    stop(running);
    put("d.gz", gzip(lines(4, 6).getBytes(UTF_8)));
    Files.delete(inbox("d"));
    Files.delete(inbox("b"));
    Files.move(inbox("c"), inbox("f"));
    pipeline(ID, JSON + ", glob: '{?,*.gz}'");
    assertThatThrownBy(rig::drain)
        .hasMessageContaining("inbox/b was removed or replaced with about 20 bytes unread. ");
    assertThat(rig.reset("intake").loss()).isPresent();
    rig.drain();
    assertThat(ids()).isEqualTo(range(0, 6));
  }

  @Test
  void aResetInsideABatchOfLimitedSizeLosesAndRepeatsNoRowOfAnotherFile() throws IOException {
    pipeline(ID, JSON, ", max_rows_per_batch: 10");
    age(put("a", lines(0, 4)), Duration.ofHours(2));
    age(put("b", lines(4, 8)), Duration.ofHours(1));
    put("c", lines(8, 16));
    rig.crashAfterOutput("intake");
    Files.delete(inbox("a"));
    rig.reset("intake");
    rig.drain();
    assertThat(ids()).isEqualTo(range(0, 16));
  }

  @Test
  void anEditInTheMiddleOfAFileIsNoticedWhenItsBatchIsDoneAgainAndATouchIsNone()
      throws IOException {
    pipeline(ID, JSON);
    put("a", lines(0, 3000));
    rig.crashAfterOutput("intake");
    put("a", lines(0, 3000).replace(":1500}", ":9999}"));
    assertThatThrownBy(rig::drain).hasMessageContaining("inbox/a was removed or replaced");
    put("a", lines(0, 3000));
    rig.drain();
    assertThat(ids()).isEqualTo(range(0, 3000));
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 1000})
  void aLogThatWasReadPastItsCopyBeforeItWasEmptiedIsNotReadAgain(int copied) throws IOException {
    pipeline(ID, JSON);
    FileTime written = Files.getLastModifiedTime(put("app.log", lines(0, copied + 2)));
    rig.drain();
    Files.setLastModifiedTime(
        put("app.log.1", lines(0, copied)), FileTime.from(written.toInstant().minusMillis(5)));
    put("app.log", lines(copied + 2, copied + 3));
    rig.drain();
    put("app.log.1.gz", gzip(Files.readAllBytes(inbox("app.log.1"))));
    Files.delete(inbox("app.log.1"));
    rig.drain();
    assertThat(ids()).isEqualTo(range(0, copied + 3));
  }

  @ParameterizedTest
  @ValueSource(strings = {"*.log", "*.log*"})
  void aCopyThatIsSeenBeforeItsLogIsEmptiedGivesTheLinesThatWereNotRead(String glob)
      throws IOException {
    pipeline("{columns: {id: int}}", JSON + ", glob: '%s'".formatted(glob));
    put("app.log", lines(0, 3));
    rig.start("intake");
    await(() -> ids().size() == 3);
    put("app.log.1", lines(0, 5));
    // An archive is begun after a second, which is as long as a copy of another name would wait.
    put("later.log", gzip(lines(5, 6).getBytes(UTF_8)));
    await(() -> ids().contains(5));
    put("app.log", lines(6, 7));
    await(() -> ids().size() >= 7);
    assertThat(ids()).containsExactlyInAnyOrderElementsOf(range(0, 7));
  }
}
