package dev.lakehop.cli.audit;

import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.streaming.ledger.Counts;
import dev.lakehop.streaming.ledger.Entry;
import dev.lakehop.streaming.ledger.Span;
import dev.lakehop.streaming.stage.Finding;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A ledger's own arithmetic: no batch missing, no input skipped or read twice, and sums that agree.
 */
final class LedgerChecks {
  private LedgerChecks() {}

  static List<Finding> of(Stage stage, Period period) {
    List<Finding> findings = new ArrayList<>();
    for (Entry.Restart reset : period.resets()) {
      if (!reset.loss().isEmpty()) {
        findings.add(
            Finding.failed(
                "a gap was accepted at %s: %s"
                    .formatted(Instant.ofEpochMilli(reset.millis()), reset.loss())));
      }
    }
    Map<String, Long> readTo = new HashMap<>();
    Entry.Done previous = null;
    for (Entry.Done batch : period.batches()) {
      if (previous != null && period.resetBetween(previous.batch(), batch.batch())) {
        readTo.clear();
      } else if (previous != null
          && (batch.batch() != previous.batch() + 1
              || !previous.total().plus(batch.counts()).equals(batch.total()))) {
        findings.add(
            Finding.failed(
                "batch %d does not follow on from batch %d"
                    .formatted(batch.batch(), previous.batch())));
      }
      for (Span span : batch.input()) {
        Long end = readTo.put(span.of(), span.to());
        if (end != null && end != span.from()) {
          findings.add(
              Finding.failed(
                  "batch %d read %s from %d, and the batch before it to %d"
                      .formatted(batch.batch(), span.of(), span.from(), end)));
        }
      }
      Counts counts = batch.counts();
      if (stage instanceof Ingest && counts.read() != counts.written() + counts.deadLetters()) {
        findings.add(
            Finding.failed(
                "batch %d read %d records, and accounts for %d"
                    .formatted(
                        batch.batch(), counts.read(), counts.written() + counts.deadLetters())));
      }
      previous = batch;
    }
    return findings;
  }
}
