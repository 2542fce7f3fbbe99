package dev.lakehop.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehop.streaming.stage.RunningStage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class FolderTest extends IngestRig {
  private static final String JSON = "files: inbox, format: json";

  @Test
  void filesAreReadOnceOldestFirstAndHiddenOnesAreLeftAlone() throws IOException {
    pipeline(ID, JSON);
    age(put("z/old [1]*.json", lines(0, 2)), Duration.ofDays(4000));
    FileTime together = FileTime.from(Instant.now().minusSeconds(100));
    Files.setLastModifiedTime(put("b 100%: x.json", lines(3, 4)), together);
    Files.setLastModifiedTime(put("a.json", lines(2, 3)), together);
    put("new.json", "{\"id\":4}\r\n\n{\"id\":,}\n{\"id\":5}");
    for (String name : List.of(".a", "_a", "a.tmp", "a.part", "_temporary/a.json", "empty/.keep")) {
      put(name, lines(90, 91));
    }
    assertThat(lag()).isEqualTo(64);
    rig.drain();
    rig.drain();
    assertThat(ids()).isEqualTo(range(0, 6));
    assertThat(letters()).containsExactly("malformed new.json:3");
    assertThat(lag()).isZero();
  }

  @Test
  void aCrashAfterTheOutputDoublesNothingEvenIfTheFileIsRenamedAndGrows() throws IOException {
    pipeline(ID, JSON);
    put("log", lines(0, 100) + "bad\n");
    rig.crashAfterOutput("intake");
    append("log", lines(100, 110));
    age(Files.move(inbox("log"), inbox("log.1")), Duration.ofSeconds(5));
    put("log", lines(110, 120));
    rig.drain();
    assertThat(ids()).isEqualTo(range(0, 120));
    assertThat(letters()).containsExactly("malformed log:101");
  }

  @Test
  void aGrowingFileIsFollowedAndItsUnfinishedLineWaitsUnlessItIsAWholeObject() throws IOException {
    pipeline(ID, JSON);
    RunningStage running = rig.start("intake");
    put("sub/log", lines(0, 2) + "{\"id\"");
    await(() -> ids().size() == 2);
    append("sub/log", ":2}");
    await(() -> ids().size() == 3);
    append("sub/log", "\n" + lines(3, 4) + "{\"id\":\"x\"}\n{\"id\":4");
    await(() -> ids().size() == 4);
    stop(running);
    age(inbox("sub/log"), Duration.ofMinutes(2));
    rig.start("intake");
    await(() -> letters().size() == 2);
    assertThat(ids()).isEqualTo(range(0, 4));
    assertThat(letters()).containsExactly("type log:5", "malformed log:6");
  }

  @Test
  void textKeepsEmptyLinesButALateLineEndMakesNone() throws IOException {
    pipeline("{partitions: 1, format: text}", "files: inbox, format: text");
    put("a.txt", "\uFEFFone \"1\"\r\n\ntwo");
    rig.drain();
    append("a.txt", "\nthree\n");
    rig.drain();
    assertThat(values()).containsExactly("one \"1\"", "", "two", "three");
  }

  @Test
  void rotationReadsNothingAgain() throws IOException {
    pipeline(ID, JSON);
    put("app.log", lines(0, 10));
    rig.drain();
    append("app.log", lines(10, 20));
    Files.move(inbox("app.log"), inbox("app.log.1"));
    put("app.log", lines(20, 30));
    rig.drain();
    put("app.log.1.gz", gzip(Files.readAllBytes(inbox("app.log.1"))));
    Files.delete(inbox("app.log.1"));
    append("app.log", lines(30, 40));
    Files.copy(inbox("app.log"), inbox("app.log.0"));
    put("app.log", lines(40, 41));
    rig.drain();
    assertThat(ids()).containsExactlyInAnyOrderElementsOf(range(0, 41));
  }

  @Test
  void aFileRenamedOutOfTheGlobIsStillReadToItsEnd() throws IOException {
    pipeline(ID, JSON + ", glob: '*.log'");
    put("sub/a.log", lines(0, 2));
    put("other.txt", lines(90, 91));
    rig.drain();
    append("sub/a.log", lines(2, 4));
    Files.move(inbox("sub/a.log"), inbox("sub/a.log.1"));
    rig.drain();
    assertThat(ids()).isEqualTo(range(0, 4));
  }

  @Test
  void linesThatRotationCopiesOrCompressesOutOfTheGlobAreStillRead() throws IOException {
    pipeline(ID, JSON + ", glob: '*.log'");
    put("a.log", lines(0, 2));
    put("b.log", lines(10, 12));
    rig.drain();
    append("a.log", lines(2, 9));
    Files.copy(inbox("a.log"), inbox("a.log.1"));
    put("a.log", lines(9, 10));
    put("b.log-20240131.gz", gzip(lines(10, 14).getBytes(UTF_8)));
    Files.delete(inbox("b.log"));
    rig.drain();
    assertThat(ids()).containsExactlyInAnyOrderElementsOf(range(0, 14));
  }

  @Test
  void aBackupDoesNotTakeThePlaceOfAFileThatIsStillThere() throws IOException {
    pipeline(ID, JSON + ", glob: '*.log'");
    age(put("a.log", lines(0, 2)), Duration.ofHours(2));
    rig.drain();
    age(put("a.log.bak", lines(0, 2)), Duration.ofHours(1));
    age(inbox("a.log"), Duration.ZERO);
    rig.drain();
    assertThat(ids()).isEqualTo(range(0, 2));
  }

  @Test
  void equalBytesAreTwoFilesButALinkIsNot() throws IOException {
    pipeline(ID, JSON);
    put("a", lines(0, 1));
    put("b", lines(0, 1));
    Files.createSymbolicLink(inbox("current"), inbox("b"));
    rig.drain();
    assertThat(ids()).hasSize(2);
    Files.delete(inbox("a"));
    put("c", lines(0, 1));
    rig.drain();
    assertThat(ids()).hasSize(3);
  }

  @Test
  void aFileChangedInItsMiddleIsReadAgainAndATouchedOneIsNot() throws IOException {
    pipeline(ID, JSON);
    String text = each(0, 3000, id -> "{\"id\":" + id + ",\"pad\":\"" + "x".repeat(500) + "\"}\n");
    put("a", text);
    rig.drain();
    age(inbox("a"), Duration.ofHours(1));
    rig.drain();
    assertThat(ids()).hasSize(3000);
    put("a", text.replace(":1500,", ":9999,"));
    rig.drain();
    assertThat(ids()).hasSize(6000).contains(9999);
  }

  @Test
  void aFileThatGoesHalfReadStopsTheStageUntilAReset() throws IOException {
    pipeline(ID, JSON, ", max_rows_per_batch: 10, every: 1h");
    put("a", lines(0, 30));
    RunningStage running = rig.start("intake");
    await(() -> batches().size() == 1);
    stop(running);
    Files.delete(inbox("a"));
    assertThatThrownBy(rig::drain)
        .hasMessageContainingAll("inbox/a was removed", "lakehop reset intake");
    assertThat(rig.reset("intake").loss()).isPresent();
    put("b", lines(10, 35));
    rig.drain();
    assertThat(ids()).isEqualTo(range(0, 35));
    assertThat(batches())
        .extracting(batch -> batch.counts().read())
        .containsExactly(10L, 10L, 10L, 5L);
  }

  @Test
  void aFileThatGoesFromAnOpenBatchStopsTheStageAndAResetRepeatsNothing() throws IOException {
    pipeline(ID, JSON);
    age(put("a", lines(0, 5)), Duration.ofHours(1));
    put("b", lines(5, 10));
    rig.crashAfterOutput("intake");
    put("a", lines(10, 12));
    assertThatThrownBy(rig::drain).hasMessageContaining("inbox/a was removed or replaced");
    assertThat(rig.reset("intake").loss()).isPresent();
    rig.drain();
    assertThat(ids()).isEqualTo(range(0, 12));
  }

  @Test
  void aFolderOnAHadoopFileSystemIsReadAndFollowsRenames() throws IOException {
    pipeline(
        ID,
        "files: 'viewfs://test/in', format: json",
        ", spark: {spark.hadoop.fs.viewfs.mounttable.test.link./in: '%s', spark.hadoop.fs.viewfs.impl.disable.cache: true}"
            .formatted(inbox("").toUri()));
    put("sub/a[1].json", lines(0, 3));
    put("_SUCCESS", "no");
    rig.drain();
    append("sub/a[1].json", lines(3, 5));
    Files.move(inbox("sub/a[1].json"), inbox("b.json"));
    rig.drain();
    assertThat(ids()).isEqualTo(range(0, 5));
  }

  @Test
  void withNoTopicLinesGoToTheConsole() throws IOException {
    rig.pipeline("ingest: {intake: {from: {files: inbox, format: csv}, to: console}}");
    put("a.csv", "Title\nid;name\n1;Zo\u00eb\n");
    rig.drain();
    assertThat(rig.out()).isEqualTo("{\"id\":\"1\",\"name\":\"Zo\u00eb\"}\n");
  }

  @Test
  void settingsThatCanNeverWorkAreMistakes() {
    pipeline(ID, "files: inbox, format: text");
    assertThat(rig.check()).singleElement().asString().contains("text gives one column");
    pipeline(ID, JSON + ", glob: '[a'");
    assertThat(rig.check()).singleElement().asString().contains("glob");
    pipeline(ID, "listen: 9999, format: csv");
    assertThatThrownBy(rig::pipeline).hasMessageContaining("a socket carries lines");
  }
}
