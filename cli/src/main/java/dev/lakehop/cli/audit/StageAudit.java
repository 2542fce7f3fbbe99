package dev.lakehop.cli.audit;

import static java.util.stream.Collectors.joining;

import dev.lakehop.streaming.ledger.Counts;
import dev.lakehop.streaming.stage.Finding;
import java.util.Comparator;
import java.util.List;

/** What the audit found for one stage. */
public record StageAudit(String name, Counts total, List<Finding> findings) {
  private static final int MOST_NOTES = 10;

  /** Records that rightly gave no row of their own: filtered out, grouped or superseded. */
  public long dropped() {
    return Math.max(0, total.read() - total.written() - total.deadLetters());
  }

  public boolean ok() {
    return findings.stream().noneMatch(finding -> finding.verdict() == Finding.Verdict.FAILED);
  }

  /** What failed, and then what could not be checked. */
  public String notes() {
    return findings.stream()
        .filter(finding -> finding.verdict() != Finding.Verdict.CONFIRMED)
        .sorted(Comparator.comparing(Finding::verdict).reversed())
        .limit(MOST_NOTES)
        .map(finding ->
            (finding.verdict() == Finding.Verdict.FAILED ? "" : "not checkable: ") + finding.text())
        .collect(joining("; "));
  }
}
