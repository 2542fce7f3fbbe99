package dev.lakehop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.streaming.kafka.PartitionScan;
import dev.lakehop.streaming.stage.Surroundings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads a small topic whole. */
final class TopicRows {
  private TopicRows() {}

  /** Every value, partition by partition. */
  static List<String> sent(Surroundings around, String name) {
    return read(around, name, false);
  }

  /** The values that are left after applying the topic's updates and deletes. */
  static List<String> applied(Surroundings around, String name) {
    return read(around, name, true);
  }

  private static List<String> read(Surroundings around, String name, boolean byKey) {
    Map<Object, String> rows = new LinkedHashMap<>();
    PartitionScan.readAll(
        around.kafka(),
        around.topics(),
        around.topics().find(name).orElseThrow(),
        record -> {
          Object key = byKey ? record.key() : rows.size();
          rows.remove(key);
          if (record.value() != null) {
            rows.put(key, UTF_8.decode(record.value()).toString());
          }
        });
    return List.copyOf(rows.values());
  }
}
