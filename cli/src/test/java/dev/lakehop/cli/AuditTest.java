package dev.lakehop.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.streaming.host.Services;
import dev.lakehop.streaming.ledger.Counts;
import dev.lakehop.streaming.ledger.Entry;
import dev.lakehop.streaming.ledger.Ledger;
import dev.lakehop.streaming.ledger.LedgerState;
import dev.lakehop.streaming.ledger.Span;
import dev.lakehop.streaming.page.StatusPage;
import dev.lakehop.streaming.stage.Service;
import dev.lakehop.testkit.Message;
import dev.lakehop.testkit.Rig;
import dev.lakehop.testkit.TestBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The audit, and the status, take nobody's word. */
class AuditTest {
  @TempDir Path folder;
  @AutoClose Rig rig;

  @BeforeEach
  void runOnce() {
    rig = new Rig(folder, Services.installed().all().toArray(Service<?>[]::new));
    rig.pipeline(
        """
        topics: {$in: {key: [id], partitions: 1, columns: {id: int}}}
        ingest: {intake: {from: {files: inbox, format: json}, to: {topic: $in}}}
        aggregate: {even: {from: {topic: $in}, sql: SELECT id FROM $in WHERE id % 2 = 0, to: {topic: $even}}}
        """);
    rig.write(
        "inbox/a.json",
        "{\"id\":1}\n{\"id\":2,\"coupon\":\"x\"}\n<script>alert(1)</script>\n{\"id\":4}\n");
    rig.drain();
  }

  private List<String> command(int status, String verb, String... fields) {
    return Commands.run(status, verb, "-f", folder.resolve("pipeline.yaml"), "--format", "json")
        .out()
        .lines()
        .map(line -> new Message(null, line).fields(fields))
        .toList();
  }

  @Test
  void everyRecordIsAccountedForAndOthersMayFillADeclaredTopic() {
    rig.produce("$in", List.of(new Message("6", "{\"id\":6}")));

    assertThat(
            command(
                0, "audit", "stage", "read", "written", "dead_letters", "dropped", "ok", "notes"))
        .containsExactly("intake,4,3,1,0,true,", "even,3,2,0,1,true,");
    assertThat(command(0, "status", "stage", "state", "lag", "dead_letters", "undeclared"))
        .containsExactly("intake,stopped,0,1,coupon", "even,stopped,1,0,coupon");
  }

  @Test
  void anOutsideWriteToAStagesOwnTopicIsFoundAndLocated() {
    rig.produce("$even", 1, List.of(new Message("2", "{\"id\":2}")));
    rig.write("inbox/b.json", "{\"id\":8}\n");
    rig.drain();

    assertThat(command(1, "audit", "ok", "notes").get(1))
        .startsWith("false," + rig.named("$even/1 has 1 records at offsets"));
  }

  @Test
  void whatRetentionRemovedIsNotCheckable() {
    rig.removeBefore("$in", 1);

    assertThat(command(0, "audit", "notes"))
        .allMatch(notes -> notes.startsWith("not checkable") && notes.contains("retention"));
  }

  @Test
  void recordsThatWentWithTheirTopicAreMissedEvenIfOthersStandInTheirPlaces() {
    rig.delete("$in");
    rig.topics().ensure(rig.named("$in"), 1, OptionalInt.empty(), Map.of());
    rig.produce("$in", Collections.nCopies(3, new Message("1", "{\"id\":1}")));

    assertThat(command(1, "audit", "ok", "notes").get(0))
        .startsWith("false")
        .contains("made anew, and 3 records");
  }

  @Test
  void aCountThatAgreesDoesNotHideRecordsThatWereLostAndReplaced() {
    rig.produce("$in", Collections.nCopies(3, new Message("1", "{\"id\":1}")));
    // No test can make a broker lose records, so the ledger is told of some that it never had.
    String partition = Span.partition(rig.named("$in"), 0);
    try (Ledger ledger =
        Ledger.take(TestBroker.kafka(), rig.topics(), rig.observe("intake").id())) {
      for (Span span : List.of(new Span(partition, 2, 3, 1), new Span(partition, 3, 7, 3))) {
        Counts counts = new Counts(span.records(), span.records(), 0);
        LedgerState state = ledger.state();
        ledger.write(
            new Entry.Done(
                state.nextBatch(),
                1,
                counts,
                state.total().plus(counts),
                List.of(),
                List.of(span),
                0));
      }
      ledger.awaitVisible();
    }

    assertThat(command(1, "audit", "notes").get(0))
        .contains(
            "has lost what batch 0 wrote at offsets 0 to 2",
            "has 3 records at offsets 3 to 6, where the stage wrote 3, of which the first");
  }

  @Test
  void deadLettersThatWentWithTheirTopicFailTheAuditOfTheirTimeOnly() {
    rig.delete(rig.pipeline().deadLetterTopic());
    Instant after = Instant.now();
    rig.write("inbox/b.json", "{\"id\":8}\n");
    rig.drain();

    assertThat(command(1, "audit", "notes").get(0)).contains("counts 1 dead letters");
    Commands.run(0, "audit", "-f", folder.resolve("pipeline.yaml"), "--since", after);
  }

  @Test
  void lostInputNeedsAcceptingAndThenShowsAsAGap() {
    rig.write("inbox/b.json", "{\"id\":6}\n{\"id\":8}\n");
    rig.drain("intake");
    rig.removeBefore("$in", 5);
    Path file = folder.resolve("pipeline.yaml");

    assertThat(Commands.run(1, "reset", "even", "-f", file, "--yes").err())
        .contains("--accept-loss");
    Commands.run(0, "reset", "even", "-f", file, "--yes", "--accept-loss");
    rig.drain();
    assertThat(rig.records("$even"))
        .extracting(Message::key)
        .containsExactlyInAnyOrder("2", "4", "8");
    assertThat(command(1, "audit", "notes").get(1))
        .contains("a gap was accepted", "offsets 4 to 4");
  }

  @Test
  void theStatusPageShowsRecordsAsTextAndOnlyWhenAllowed() {
    StatusPage page = new StatusPage(rig.surroundings(), List.of(rig.start("intake")));

    assertThat(page.render(true))
        .contains("intake", "not run here", "&lt;script&gt;alert(1)")
        .doesNotContain("<script");
    assertThat(page.render(false)).contains("malformed").doesNotContain("alert");
    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .pollInSameThread()
        .until(() -> command(0, "status", "state").equals(List.of("running", "stopped")));
  }
}
