package dev.lakehop.aggregate;

import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.ledger.Json;
import dev.lakehop.testkit.Message;
import dev.lakehop.testkit.Rig;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A pipeline with a topic of orders and one aggregate, "sums", over it. */
abstract class AggregateCase {
  static final String WATERMARK = "watermark: {column: at, delay: 1m}";
  static final Instant START = Instant.parse("2024-01-01T00:00:00Z");

  @TempDir Path folder;
  @AutoClose Rig rig;
  int partitions = 1;
  String rest = "";

  @BeforeEach
  void createRig() {
    rig = new Rig(folder, new AggregateService());
  }

  /** Writes the pipeline. Each of the keys is a line of the stage's entry. */
  void define(String sql, String... keys) {
    List<String> lines = new ArrayList<>(List.of(keys));
    if (!sql.isEmpty()) {
      lines.add("sql: " + Json.write(sql));
    }
    if (lines.stream().noneMatch(line -> line.startsWith("to:"))) {
      lines.add("to: {topic: $sums}");
    }
    rig.pipeline(
        """
        topics:
          $orders:
            key: [id]
            partitions: %d
            columns: {id: bigint, region: string, status: string, amount: "decimal(12,2)", at: timestamp}
        aggregate:
          sums:
            from: {topic: $orders}
        %s%s
        """
            .formatted(partitions, String.join("\n", lines).indent(4), rest));
  }

  /** Writes the pipeline and creates its topics. */
  void given(String sql, String... keys) {
    define(sql, keys);
    rig.drain();
  }

  /** Sends one batch through. */
  void batch(Message... orders) {
    rig.produce("$orders", List.of(orders));
    rig.drain();
  }

  static Message order(long id, String region, int amount) {
    return order(id, region, "new", amount, 0);
  }

  static Message at(long second) {
    return order(second, "north", "new", 1, second);
  }

  static Message order(long id, String region, String status, int amount, long second) {
    return new Message(
        String.valueOf(id),
        "{\"id\":%d,\"region\":%s,\"status\":\"%s\",\"amount\":%d,\"at\":\"%s\"}"
            .formatted(
                id,
                region == null ? null : Json.write(region),
                status,
                amount,
                START.plusSeconds(second)));
  }

  List<String> applied(String... fields) {
    return rig.applied("$sums").stream().map(message -> message.fields(fields)).toList();
  }

  List<String> sent(String... fields) {
    return rig.records("$sums").stream()
        .map(m -> m.value() == null ? "delete " + m.key() : m.fields(fields))
        .toList();
  }

  List<Reason> reasons() {
    return rig.deadLetters().stream().map(DeadLetter::reason).toList();
  }
}
