package dev.lakehop.exporter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.stage.Finding;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;

/** A Debezium feed keeps every version of a row, whatever stands in the way. */
class DebeziumTest extends ExportCase {
  @Test
  void aLargeEarlierRowHoldsBackNoUpdateOrDelete() {
    rig.pipeline(
        """
        topics: {$feed: {config: {max.message.bytes: 4000}}}
        export: {feed: {from: {hudi: lake/orders}, to: {topic: $feed}, format: debezium}}
        """);
    ForeignTable table = new ForeignTable(folder, COPY_ON_WRITE);
    table.upsert("1,n,new,1", "2,n,new,1");
    table.upsert(
        "1,%s,large,2".formatted("x".repeat(5000)), "2,%s,large,2".formatted("x".repeat(5000)));
    table.write("insert_overwrite_table", ForeignTable.rows("2,n,small,3"));

    assertThat(drainedEvents()).containsExactly("1:c,,new", "1:d,,", "2:c,,new", "2:u,,small");
    assertThat(rig.deadLetters()).hasSize(2);

    table.upsert("3,%s,fits only without its envelope,1".formatted("x".repeat(3350)));
    assertThat(drainedEvents()).isEmpty();
    assertThat(audit().verdict()).isEqualTo(Finding.Verdict.CONFIRMED);
  }

  @Test
  void aChangeOfSettingsSkipsNoVersion() {
    export(", format: debezium, where: \"id = 1\"");
    ForeignTable table = new ForeignTable(folder, COPY_ON_WRITE);
    table.upsert("1,n,new,1", "2,n,new,1");
    rig.drain();
    table.upsert("1,n,paid,2");
    table.upsert("1,n,shipped,3");

    export(", format: debezium");
    rig.crashAfterOutput("feed");

    assertThat(drainedEvents()).containsExactly("1:u,new,paid", "1:u,paid,shipped");
    assertThat(rig.records("$feed"))
        .filteredOn(m -> "2".equals(m.key()))
        .extracting(m -> m.fields("op", "after/status"))
        .containsExactly("r,new");
  }

  @Test
  void theLogOfAnOpenCommitIsNotTakenForLostHistory() throws IOException {
    export(", format: debezium");
    ForeignTable table = new ForeignTable(folder, MERGE_ON_READ, "write.table.version", "6");
    table.upsert("1,n,new,1");
    table.upsert("1,n,open,2");
    var _ = table.reopenLastCommit();

    assertThat(drainedEvents()).containsExactly("1:c,,new");
  }

  @Test
  void theFeedNeverExpiresAndAResetSaysWhatItCannotDeleteIfItHas() {
    export(", format: debezium");
    ForeignTable table = new ForeignTable(folder, COPY_ON_WRITE);
    table.upsert("1,n,new,1", "2,n,new,1");
    rig.drain();
    Admin admin = rig.topics().admin();
    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, rig.named("$feed"));
    assertThat(Kafka.await(admin.describeConfigs(List.of(topic)).all()).values())
        .extracting(config -> config.get("retention.ms").value())
        .containsExactly("-1");

    RecordsToDelete all = RecordsToDelete.beforeOffset(-1);
    Kafka.await(
        admin
            .deleteRecords(
                Map.of(
                    new TopicPartition(topic.name(), 0),
                    all,
                    new TopicPartition(topic.name(), 1),
                    all))
            .all());
    table.delete("1,n,new,1");

    assertThat(rig.reset("feed").loss()).get().asString().contains("the deletes of keys");
  }
}
