package dev.lakehop.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.testkit.Message;
import dev.lakehop.testkit.Rig;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Replicas of a socket ingest, each a process with a spool of its own. */
class ReplicasTest {
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void replicasRunSideBySideAndEachEmptiesItsSpoolWhenStopped() {
    try (Machine machine = new Machine(folder);
        Rig rig = new Rig(folder)) {
      rig.pipeline(
          """
          topics:
            $lines: {format: text}
          ingest:
            intake: {from: {listen: "127.0.0.1:${PORT:-1}", format: text}, to: {topic: $lines}, every: 1h}
          """);
      Map<Integer, Machine.Child> replicas = new HashMap<>();
      for (int port : List.of(Loopback.port(), Loopback.port())) {
        Map<String, String> environment =
            Map.of(
                "LAKEHOP_REPLICA",
                "r" + port,
                "PORT",
                "" + port,
                "JAVA_OPTS",
                Machine.MODEST_JVM,
                "LAKEHOP_LOG_FORMAT",
                "json",
                "LAKEHOP_LOG",
                "info");
        replicas.put(
            port,
            machine.start(
                "r" + port, environment, Machine.words(Archives.program("ingest-service"))));
      }
      for (int port : replicas.keySet()) {
        machine.until("a replica", () -> Loopback.send(port, "first\n").equals("ok 1\n"));
      }
      machine.until("the first batches", () -> rig.records("$lines").size() == 2);

      // The next batch is an hour away, so only the stop can send these.
      for (int port : replicas.keySet()) {
        assertThat(Loopback.send(port, "second\n")).isEqualTo("ok 1\n");
      }
      assertThat(replicas.values()).allMatch(replica -> replica.stop() == 0);
      assertThat(rig.records("$lines"))
          .extracting(Message::value)
          .containsExactlyInAnyOrder("first", "first", "second", "second");
      for (Machine.Child replica : replicas.values()) {
        assertThat(replica.log().lines().map(line -> Documents.json(line).get("message").asText()))
            .as("the engines' lines and Lakehop's own, all as JSON")
            .anyMatch(message -> message.startsWith("Running Spark"))
            .contains("intake: read 2, wrote 2");
      }
    }
  }
}
