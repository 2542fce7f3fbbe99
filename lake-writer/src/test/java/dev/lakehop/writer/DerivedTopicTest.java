package dev.lakehop.writer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehop.pipeline.Stage;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.ledger.Ledger;
import dev.lakehop.streaming.ledger.StageId;
import dev.lakehop.streaming.stage.Controls;
import dev.lakehop.streaming.stage.RunningStage;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.streaming.stage.Surroundings;
import dev.lakehop.testkit.Message;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Topics that an export or an aggregate fills. */
class DerivedTopicTest extends LakeTest {
  private static final StructType COLUMNS = StructType.fromDDL("name string, n bigint");

  /**
   * Stands where the exporter would: it publishes the topic's shape, and the test sends records.
   */
  private void feed(Shape.Content content, List<String> key, String to) {
    rig.pipeline(
        """
        export: {feed: {from: {hudi: source}, to: {topic: $in}}}
        write: {store: {from: {topic: $in}, to: {%s}}}
        """
            .formatted(to));
    publish(new Shape(COLUMNS, key, content, true));
  }

  private void publish(Shape shape) {
    Surroundings around = rig.surroundings();
    Stage export = around.pipeline().stage("feed");
    around.topics().ensure(rig.named("$in"), 1, OptionalInt.empty(), Map.of());
    try (Ledger ledger =
        Ledger.take(around.kafka(), around.topics(), StageId.of(around.pipeline(), export))) {
      new StageContext(around, export, "test", ledger.state(), new Controls(true)).publish(shape);
      ledger.saveNotes();
      ledger.awaitVisible();
    }
  }

  @Test
  void aDebeziumTopicIsMirrored() {
    feed(Shape.Content.DEBEZIUM, List.of("name"), "hudi: lake");
    send(
        json("a", "{'op':'r','after':{'name':'a','n':1},'source':{'table':'t'},'ts_ms':1}"),
        json("b", "{'op':'c','before':null,'after':{'name':'b','n':1}}"),
        json("c", "{'op':'c','after':{'name':'c','n':1}}"));
    send(
        json("a", "{'op':'u','before':{'name':'a','n':1},'after':{'name':'a','n':2}}"),
        json("b", "{'op':'d','before':{'name':'b','n':1},'after':null}"),
        new Message("b", null),
        json("c", "{'op':'d'}"),
        json("a", "{'op':'t'}"));

    assertThat(rows("name", "n")).containsExactly("a,2");
    assertThat(rig.deadLetters()).extracting(DeadLetter::reason).containsExactly(Reason.MALFORMED);
  }

  @Test
  void aNullKeyIsUpdatedAndDeleted() {
    feed(Shape.Content.UPDATES, List.of("name"), "hudi: lake");
    send(json("\\N", "{'n':1}"), json("\\\\N", "{'name':'\\\\N','n':1}"), json("\\N", "{'n':2}"));
    assertThat(rows("name", "n")).containsExactlyInAnyOrder("null,2", "\\N,1");

    send(new Message("\\N", null));
    assertThat(rows("name", "n")).containsExactly("\\N,1");
  }

  @Test
  void anAggregateOfEverythingIsATableOfOneRow() {
    feed(Shape.Content.UPDATES, List.of(), "hudi: lake");
    send(json("{}", "{'n':1}"));
    send(json("{}", "{'n':2}"));

    assertThat(rows("n")).containsExactly("2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UPDATES", "DEBEZIUM"})
  void aMirrorUnderAnotherKeyIsRefusedBeforeAnythingIsWritten(Shape.Content content) {
    feed(content, List.of("name"), "hudi: lake, key: [n]");
    assertThatThrownBy(() -> rig.drain("store"))
        .hasMessageContaining("by the key [name]")
        .hasMessageContaining("Leave \"key\" out");
    assertThat(lake()).doesNotExist();
  }

  @Test
  void aDeleteThatCannotBeAppliedIsADeadLetter() {
    orders("key: [amount]");
    send(order(1, 1, 1), erase(1));
    assertThat(rows("amount")).containsExactly("1");
    assertThat(rig.deadLetters()).extracting(DeadLetter::reason).containsExactly(Reason.QUERY);
  }

  @Test
  void aRunningMirrorFollowsColumnsThatItsSourceAddsAndWidens() {
    List<String> key = List.of("name");
    feed(Shape.Content.UPDATES, key, "hudi: lake");
    RunningStage running = rig.start("store");
    rig.produce("$in", List.of(json("a", "{'name':'a','n':1}")));
    await(() -> running.view().orElseThrow().ledger().total().read() == 1);
    StructType later = StructType.fromDDL("name string, n decimal(21,1), added string");
    publish(new Shape(later, key, Shape.Content.UPDATES, true));
    rig.produce("$in", List.of(json("b", "{'name':'b','n':2.5,'added':'x'}")));
    await(() ->
        running.view().orElseThrow().ledger().total().read() == 2 || running.ended().isDone());
    running.stop();
    running.ended().join();
    assertThat(rows("name", "n", "added")).containsExactlyInAnyOrder("a,1.0,null", "b,2.5,x");
    assertThat(faults()).isEmpty();
  }
}
