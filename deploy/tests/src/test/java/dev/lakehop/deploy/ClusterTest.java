package dev.lakehop.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The four services on a real Spark standalone cluster. */
@Tag("heavy")
class ClusterTest {
  private static final Map<String, String> ENVIRONMENT =
      Map.of("JAVA_OPTS", Machine.MODEST_JVM, "LAKEHOP_LOG", "warn");

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @AutoClose Machine machine;
  private SparkCluster cluster;

  @BeforeEach
  void startCluster() {
    machine = new Machine(folder);
    cluster = new SparkCluster(machine);
  }

  private Shop shop(int rowsPerBatch, Map<String, String> more) {
    Map<String, String> spark = new HashMap<>(more);
    spark.put("spark.master", cluster.url());
    spark.put("spark.executor.extraJavaOptions", Machine.MODEST_JVM);
    return new Shop(folder, folder.toString(), rowsPerBatch, spark);
  }

  private Machine.Child start(Shop shop, String service, Object... options) {
    return machine.start(
        service,
        ENVIRONMENT,
        Machine.words(Archives.program(service), "-f", shop.file(), List.of(options)));
  }

  @Test
  void eachServiceGivesTheResultsOfOneJvmThoughAnExecutorIsKilledInMidBatch() {
    String orders = Shop.orders(60_000);
    try (Shop shop = shop(2500, Map.of("spark.cores.max", "2"))) {
      shop.rig.write("inbox/orders.json", orders);
      for (Map.Entry<String, String> stage : Shop.STAGES) {
        machine.until("the last stage's executors to go", () -> cluster.executors().isEmpty());
        Machine.Child driver = start(shop, stage.getValue(), "--drain");
        machine.until("a later batch", () -> shop.isInALaterBatch(stage.getKey()));
        cluster.executors().get(0).destroyForcibly();
        assertThat(driver.status()).as(driver.log()).isZero();
        assertThat(driver.log()).contains("Lost executor");
      }
      shop.requireSameAsInOneJvm(orders, folder.resolve("plain"));
      shop.requireCleanAudit(machine, Map.of("JAVA_OPTS", Machine.MODEST_JVM));
    }
  }

  @Test
  void executorsComeWithABacklogAndGoAfterIt() {
    Map<String, String> elastic =
        Map.of(
            "spark.dynamicAllocation.enabled", "true",
            "spark.dynamicAllocation.maxExecutors", "2",
            "spark.dynamicAllocation.schedulerBacklogTimeout", "2s",
            "spark.dynamicAllocation.executorIdleTimeout", "5s");
    try (Shop shop = shop(1000, elastic)) {
      String http = Loopback.address();
      Machine.Child driver = start(shop, "aggregate-service", "--http", http);
      machine.until("one executor", () -> Loopback.isReady(http) && executorsAre(1, http));

      shop.rig.write("inbox/orders.json", Shop.orders(30_000));
      shop.rig.drain("intake");
      machine.until("two executors", () -> executorsAre(2, http));
      machine.until("all rows", () -> Loopback.metric(http, "lakehop_rows_read_total") == 30_000);
      machine.until("one executor again", () -> executorsAre(1, http));

      assertThat(Loopback.metric(http, "lakehop_rows_written_total"))
          .isEqualTo(shop.rig.records("$revenue").size());
      assertThat(driver.stop()).isZero();
      assertThat(driver.log()).contains("from 1 to 2 executors").doesNotContain("Lost task");
    }
  }

  private boolean executorsAre(int count, String http) {
    return cluster.executors().size() == count
        && Loopback.metric(http, "lakehop_executors") == count;
  }
}
