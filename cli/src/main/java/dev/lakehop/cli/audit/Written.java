package dev.lakehop.cli.audit;

import dev.lakehop.streaming.ledger.Entry;
import dev.lakehop.streaming.ledger.LedgerState;
import dev.lakehop.streaming.ledger.Span;
import dev.lakehop.streaming.stage.Finding;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Where a ledger says that its records are in a topic.
 *
 * @param spans those that may still be there, none of which overlap
 * @param losses those whose offsets have been given out again, so that a count would prove nothing
 */
record Written(List<Span> spans, List<Finding> losses) {
  static Written to(Extent topic, List<Entry.Done> batches, LedgerState ledger) {
    long firstBatch =
        ledger
            .outputTopic(topic.topic())
            .map(known -> known.topicId().equals(topic.id()) ? known.firstBatch() : Long.MAX_VALUE)
            .orElse(0L);
    List<Span> spans = new ArrayList<>();
    List<Finding> losses = new ArrayList<>();
    Map<String, Long> laterFrom = new HashMap<>();
    long gone = 0;
    for (int i = batches.size() - 1; i >= 0; i--) {
      Entry.Done batch = batches.get(i);
      List<Span> own = joined(batch.output().stream().filter(topic::has).toList());
      for (Span span : own) {
        if (batch.batch() < firstBatch) {
          gone += span.records();
        } else if (span.to() > laterFrom.getOrDefault(span.of(), Long.MAX_VALUE)) {
          losses.add(
              Finding.failed(
                  "%s has lost what batch %d wrote at offsets %d to %d, and a later one wrote there"
                      .formatted(span.of(), batch.batch(), span.from(), span.to() - 1)));
        } else {
          spans.add(span);
        }
      }
      own.forEach(span -> laterFrom.merge(span.of(), span.from(), Math::min));
    }
    if (gone > 0) {
      losses.add(
          Finding.failed(
              "topic \"%s\" was made anew, and %d records of the stage went with the old one"
                  .formatted(topic.topic(), gone)));
    }
    return new Written(spans, losses);
  }

  /** The units of a batch write side by side, so their spans may overlap. */
  private static List<Span> joined(List<Span> units) {
    Deque<Span> joined = new ArrayDeque<>();
    for (Span unit :
        units.stream()
            .sorted(Comparator.comparing(Span::of).thenComparingLong(Span::from))
            .toList()) {
      Span last = joined.peekLast();
      if (last != null && last.of().equals(unit.of()) && unit.from() < last.to()) {
        joined.removeLast();
        long to = Math.max(last.to(), unit.to());
        joined.add(new Span(last.of(), last.from(), to, last.records() + unit.records()));
      } else {
        joined.add(unit);
      }
    }
    return List.copyOf(joined);
  }
}
