package dev.lakehop.exporter;

import dev.lakehop.pipeline.Export;
import dev.lakehop.streaming.stage.Finding;
import dev.lakehop.streaming.stage.RunningStage;
import dev.lakehop.testkit.Message;
import dev.lakehop.testkit.Rig;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A pipeline whose one stage, "feed", exports the table lake/orders to the topic $feed. */
abstract class ExportCase {
  static final String COPY_ON_WRITE = "COPY_ON_WRITE";
  static final String MERGE_ON_READ = "MERGE_ON_READ";

  @TempDir Path folder;
  Rig rig;

  @BeforeEach
  void open() {
    ForeignTable.spark();
    rig = new Rig(folder, new IncrementalExporter());
    export("");
  }

  @AfterEach
  void close() {
    rig.close();
  }

  /** With more keys, each led by a comma. */
  void export(String keys) {
    export("", keys);
  }

  void export(String from, String keys) {
    rig.pipeline(
        "export: {feed: {from: {hudi: lake/orders%s}, to: {topic: $feed}%s}}"
            .formatted(from, keys));
  }

  List<String> applied() {
    return rig.applied("$feed").stream()
        .map(m -> m.fields("id", "region", "status", "version"))
        .toList();
  }

  /** Drains, and gives each new record as its key and status, or its key and a dash. */
  List<String> drained() {
    return drained(m -> m.key() + ":" + (m.value() == null ? "-" : m.fields("status")));
  }

  List<String> drained(Function<Message, String> spelling) {
    List<Message> before = rig.records("$feed");
    rig.drain();
    List<Message> added = new ArrayList<>(rig.records("$feed"));
    before.forEach(added::remove);
    return added.stream().sorted(Comparator.comparing(Message::key)).map(spelling).toList();
  }

  List<String> drainedEvents() {
    return drained(m -> m.key() + ":" + m.fields("op", "before/status", "after/status"));
  }

  /** Waits until a running stage has sent that many records. */
  void await(RunningStage stage, int records) throws InterruptedException {
    while (rig.records("$feed").size() < records && !stage.ended().isDone()) {
      Thread.sleep(50);
    }
  }

  Finding audit() {
    return new IncrementalExporter()
        .audit((Export) rig.pipeline().stage("feed"), rig.observe("feed"))
        .get(0);
  }

  long lag() {
    return new IncrementalExporter()
        .lag((Export) rig.pipeline().stage("feed"), rig.observe("feed"));
  }
}
