package dev.lakehop.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.streaming.host.Services;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.page.StatusPage;
import dev.lakehop.streaming.stage.Service;
import dev.lakehop.testkit.Message;
import dev.lakehop.testkit.Rig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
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

  private void removeBefore(String topic, long offset) {
    Kafka.await(
        rig.topics()
            .admin()
            .deleteRecords(
                Map.of(
                    new TopicPartition(rig.named(topic), 0), RecordsToDelete.beforeOffset(offset)))
            .all());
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
        .startsWith("false," + rig.named("$even/1 has 1 records from offset"));
  }

  @Test
  void whatRetentionRemovedIsNotCheckable() {
    removeBefore("$in", 1);

    assertThat(command(0, "audit", "notes"))
        .allMatch(notes -> notes.startsWith("not checkable") && notes.contains("retention"));
  }

  @Test
  void recordsThatWentWithTheirTopicAreMissed() {
    Kafka.await(rig.topics().admin().deleteTopics(List.of(rig.named("$even"))).all());
    Awaitility.await().until(() -> rig.topics().find(rig.named("$even")).isEmpty());
    rig.drain();

    assertThat(command(1, "audit", "ok", "notes").get(1))
        .startsWith("false")
        .contains("ends before offset");
  }

  @Test
  void lostInputNeedsAcceptingAndThenShowsAsAGap() {
    rig.write("inbox/b.json", "{\"id\":6}\n{\"id\":8}\n");
    rig.drain("intake");
    removeBefore("$in", 5);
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
        .contains("intake", "runs elsewhere", "&lt;script&gt;alert(1)")
        .doesNotContain("<script");
    assertThat(page.render(false)).contains("malformed").doesNotContain("alert");
    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .pollInSameThread()
        .until(() -> command(0, "status", "state").equals(List.of("running", "stopped")));
  }
}
