package dev.lakehop.exporter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.lake.read.HudiTable;
import dev.lakehop.pipeline.TimeBound;
import dev.lakehop.streaming.ledger.Json;
import java.io.Serializable;
import java.time.Instant;

/**
 * The commit that a change is from.
 *
 * @param millis when it completed
 */
record Origin(String table, String instant, String completed, long millis, boolean snapshot)
    implements Serializable {
  static Origin of(HudiTable table, String instant, String completed, boolean snapshot) {
    return new Origin(
        table.location().lastSegment(),
        instant,
        completed,
        completed.isEmpty() ? 0 : table.timeline().clock().moment(completed).toEpochMilli(),
        snapshot);
  }

  /** The most that an envelope with no {@code before} adds to a row of the table. */
  static int envelopeBytes(HudiTable table) {
    String now = table.timeline().clock().digits(TimeBound.of(Instant.now()));
    return "{\"op\":\"u\",\"before\":null,\"after\":".length()
        + of(table, now, now, false).envelopeEnd().length;
  }

  /** How a dead letter names it. */
  String label() {
    return table + "@" + instant;
  }

  /** The end of a Debezium envelope, from the comma after {@code after}. */
  byte[] envelopeEnd() {
    record Source(
        String connector,
        String table,
        String instant,
        String completed,
        boolean snapshot,
        long ts_ms) {}
    return ",\"source\":%s,\"ts_ms\":%d}"
        .formatted(
            Json.write(new Source("lakehop", table, instant, completed, snapshot, millis)), millis)
        .getBytes(UTF_8);
  }
}
