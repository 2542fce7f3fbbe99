package dev.lakehop.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.testkit.Rig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The Compose file and the services' archives. */
class ComposeTest {
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @AutoClose Machine machine;
  private Containers compose;

  @BeforeEach
  void readFile() {
    machine = new Machine(folder);
    compose = new Containers(machine);
  }

  @Test
  void everyServiceHasAHealthCheckAndPublishesOnlyOnLoopback() {
    assertThat(Documents.elements(compose.services))
        .hasSize(7)
        .allSatisfy(service -> {
          assertThat(service.has("healthcheck")).isTrue();
          assertThat(service.get("ports").findValuesAsText("host_ip"))
              .hasSameSizeAs(service.get("ports"))
              .containsOnly("127.0.0.1");
        });
  }

  @Test
  void anArchiveHoldsOnlyItsOwnService() {
    for (Map.Entry<String, String> stage : Shop.STAGES) {
      String service = stage.getValue();
      List<String> jars =
          List.of(Archives.program(service).getParent().resolveSibling("lib").toFile().list());
      assertThat(Shop.STAGES.stream().map(Map.Entry::getValue))
          .filteredOn(any -> jars.stream().anyMatch(jar -> jar.startsWith(any)))
          .containsExactly(service);
      assertThat(jars.stream().anyMatch(jar -> jar.startsWith("hudi")))
          .isEqualTo(Set.of("store", "feed").contains(stage.getKey()));
    }
  }

  @Test
  void anOrderGoesThroughFourProcessesThatPrometheusScrapes() throws IOException {
    List<Machine.Child> stages = new ArrayList<>();
    for (Map.Entry<String, String> stage : Shop.STAGES) {
      stages.add(compose.start(stage.getValue()));
    }
    Prometheus prometheus = new Prometheus(machine, compose.addresses());
    machine.until("the ingest", () -> Loopback.isReady(compose.addresses().get("ingest-service")));
    String order =
        "{\"order_id\":7,\"region\":\"north\",\"order_status\":\"paid\",\"amount\":12.50,\"update_time\":\"2026-03-01T10:00:00Z\"}";
    assertThat(Loopback.send(compose.linesPort, order + "\n")).isEqualTo("ok 1\n");

    machine.until(
        "a row out of each stage",
        () ->
            prometheus.query("lakehop_rows_written_total == 1 and on (pipeline, stage) up").size()
                == 4);
    try (Rig rig = new Rig(folder)) {
      assertThat(rig.records("revenue")).singleElement().asString().contains("\"revenue\":12.50");
      assertThat(rig.records("order_changes"))
          .singleElement()
          .asString()
          .contains("\"amount\":12.50");
    }
    assertThat(compose.addresses().values()).allMatch(Loopback::isReady);
    assertThat(prometheus.query("lakehop_spool_size_bytes / lakehop_spool_capacity_bytes"))
        .hasSize(1);
    assertThat(stages).allMatch(stage -> stage.stop() == 0);
  }
}
