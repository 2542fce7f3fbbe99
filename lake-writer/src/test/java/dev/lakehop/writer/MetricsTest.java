package dev.lakehop.writer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.streaming.stage.RunningStage;
import dev.lakehop.streaming.stage.Surroundings;
import io.micrometer.core.instrument.Gauge;
import org.junit.jupiter.api.Test;

class MetricsTest extends LakeTest {
  @Test
  void aRestartedWriterShowsWhatWaitsForCompactionAndForItsExporter() {
    rig.pipeline(
        """
        topics: {$in: {partitions: 1, key: [id], columns: {%s}}}
        write: {store: {from: {topic: $in}, to: {hudi: lake}}}
        export: {feed: {from: {hudi: lake}, to: {topic: $feed}}}
        """
            .formatted(ORDERS));
    rig.drain("store");
    send(order(1, 1, 1), order(2, 1, 1), order(3, 1, 1));
    send(order(1, 1, 2), order(2, 1, 2));
    int commits = client().getCommitsTimeline().countInstants();

    Surroundings around = rig.surroundings();
    RunningStage store = new RunningStage(around, around.pipeline().stage("store"), false);
    store.start(new LakeWriter());
    try {
      assertThat(store.ready().join()).isTrue();
      Gauge backlog = around.meters().get("lakehop.compaction.backlog.rows").gauge();
      Gauge hold = around.meters().get("lakehop.cleaner.hold.ratio").gauge();
      await(() -> backlog.value() > 0 && hold.value() > 0);

      assertThat(backlog.value()).isEqualTo(2);
      assertThat(hold.value()).isBetween(commits / 20_000.0, 0.5);
      assertThat(around.meters().get("lakehop.commit.age").gauge().value()).isPositive();
    } finally {
      store.stop();
      store.ended().join();
    }
  }
}
