package dev.lakehop.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lakehop.streaming.host.Services;
import dev.lakehop.streaming.ledger.LedgerState;
import dev.lakehop.streaming.stage.Service;
import dev.lakehop.testkit.Rig;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** The shop pipeline under names of its own, with made-up orders and what must come of them. */
final class Shop implements AutoCloseable {
  /** The service of each stage, in the order of the flow. */
  static final List<Map.Entry<String, String>> STAGES =
      List.of(
          Map.entry("intake", "ingest-service"),
          Map.entry("revenue", "aggregate-service"),
          Map.entry("store", "lake-writer"),
          Map.entry("feed", "incremental-exporter"));

  private static final List<String> REGIONS = List.of("north", "east", "south", "west", "münchen");
  private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");

  final Rig rig;

  /**
   * Writes the pipeline file.
   *
   * @param root where the inbox, the state and the table lie
   * @param rowsPerBatch keeps batches small, so that there are many to interrupt
   */
  Shop(Path folder, String root, int rowsPerBatch, Map<String, String> spark) {
    rig = new Rig(folder, Services.installed().all().toArray(Service<?>[]::new));
    rig.pipeline(
        """
        state: ROOT/state
        spark: SPARK
        topics:
          $orders:
            key: [order_id]
            partitions: 4
            columns: {order_id: bigint, region: string, amount: "decimal(12,2)", update_time: timestamp}
        ingest:
          intake: {from: {files: "ROOT/inbox", format: json}, to: {topic: $orders}, max_rows_per_batch: ROWS}
        aggregate:
          revenue:
            from: {topic: $orders}
            sql: SELECT window(update_time, '1 hour') AS hour, region, sum(amount) AS revenue FROM $orders GROUP BY 1, 2
            to: {topic: $revenue}
            max_rows_per_batch: ROWS
        write:
          store:
            from: {topic: $orders}
            to: {hudi: "ROOT/lake/orders", order_by: update_time, partition_by: [region]}
            max_rows_per_batch: ROWS
        export:
          feed: {from: {hudi: "ROOT/lake/orders"}, to: {topic: $changes}, max_rows_per_batch: ROWS}
        """
            .replace("ROWS", String.valueOf(rowsPerBatch))
            .replace("ROOT", root)
            .replace("SPARK", new ObjectMapper().valueToTree(spark).toString()));
  }

  Path file() {
    return rig.pipeline().folder().resolve("pipeline.yaml");
  }

  /**
   * Events that update each order about three times and move it between regions, and a bad line.
   */
  static String orders(int events) {
    Random random = new Random(9);
    StringBuilder lines = new StringBuilder("not an order\n");
    for (int i = 0; i < events; i++) {
      lines.append(
          "{\"order_id\":%d,\"region\":\"%s\",\"amount\":%s,\"update_time\":\"%s\"}\n"
              .formatted(
                  random.nextInt(events / 3),
                  REGIONS.get(random.nextInt(REGIONS.size())),
                  BigDecimal.valueOf(random.nextInt(50_000), 2),
                  START.plusSeconds(random.nextInt(86_400))));
    }
    return lines.toString();
  }

  /**
   * Fails unless this pipeline's results are those of the same orders in one JVM, on a local disk.
   */
  void requireSameAsInOneJvm(String orders, Path scratch) {
    try (Shop plain = new Shop(scratch, scratch.toString(), 10_000_000, Map.of())) {
      plain.rig.write("inbox/orders.json", orders);
      plain.rig.drain();
      assertThat(plain.rig.records("$orders")).hasSize((int) orders.lines().count() - 1);
      assertThat(rig.records("$orders")).isEqualTo(plain.rig.records("$orders"));
      for (String topic : List.of("$revenue", "$changes")) {
        assertThat(Set.copyOf(rig.applied(topic)))
            .isNotEmpty()
            .isEqualTo(Set.copyOf(plain.rig.applied(topic)));
      }
      assertThat(rig.deadLetters()).hasSize(1);
    }
  }

  /**
   * Fails unless the audit, which recounts topics and table and compares the feed, finds nothing.
   */
  void requireCleanAudit(Machine machine, Map<String, String> environment) {
    Machine.Child audit =
        machine.start(
            "audit",
            environment,
            Machine.words(Archives.program("lakehop"), "audit", "-f", file()));
    assertThat(audit.status()).as(audit.log()).isZero();
  }

  /** The stage's ledger as it is now. */
  LedgerState ledger(String stage) {
    return rig.observe(stage).ledger();
  }

  /** Whether the stage has finished a batch and is in the middle of another. */
  boolean isInALaterBatch(String stage) {
    LedgerState ledger = ledger(stage);
    return ledger.total().read() > 0 && ledger.openPlan().isPresent();
  }

  @Override
  public void close() {
    rig.close();
  }
}
