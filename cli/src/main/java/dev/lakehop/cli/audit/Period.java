package dev.lakehop.cli.audit;

import dev.lakehop.streaming.ledger.Entry;
import dev.lakehop.streaming.ledger.LedgerState;
import java.time.Instant;
import java.util.List;

/**
 * The part of a ledger that is audited.
 *
 * @param batches those finished since the given time, as far back as the ledger keeps them
 * @param wholeHistory whether no time was given
 */
record Period(
    LedgerState ledger,
    List<Entry.Done> batches,
    List<Entry.Restart> resets,
    boolean wholeHistory) {
  static Period of(LedgerState ledger, Instant since) {
    long from = since.toEpochMilli();
    return new Period(
        ledger,
        ledger.history().stream().filter(done -> done.millis() >= from).toList(),
        ledger.restarts().stream().filter(reset -> reset.millis() >= from).toList(),
        from == 0);
  }

  /** The batches since the last reset, which may have taken earlier output back. */
  List<Entry.Done> sinceReset() {
    long first = ledger.restarts().stream().mapToLong(Entry.Restart::nextBatch).max().orElse(0);
    return batches.stream().filter(done -> done.batch() >= first).toList();
  }

  /** Whether the stage was reset after one batch and before a later one. */
  boolean resetBetween(long earlier, long later) {
    return ledger.restarts().stream()
        .anyMatch(reset -> reset.nextBatch() > earlier && reset.nextBatch() <= later);
  }
}
