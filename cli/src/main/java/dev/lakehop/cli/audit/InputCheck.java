package dev.lakehop.cli.audit;

import dev.lakehop.streaming.ledger.Entry;
import dev.lakehop.streaming.ledger.Incarnation;
import dev.lakehop.streaming.ledger.Span;
import dev.lakehop.streaming.stage.Finding;
import dev.lakehop.streaming.stage.Surroundings;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Each batch must have read as many records as its range of the topic holds. */
final class InputCheck {
  private InputCheck() {}

  static List<Finding> of(Surroundings around, Period period, String topic) {
    List<Entry.Done> batches = period.sinceReset();
    Optional<Extent> extent = Extent.of(topic, around.topics());
    if (batches.isEmpty()) {
      return List.of();
    }
    if (extent.isEmpty() || extent.get().compacted()) {
      return List.of(
          Finding.notCheckable(
              "the input, as topic \"%s\" is %s"
                  .formatted(topic, extent.isEmpty() ? "gone" : "compacted")));
    }
    List<Span> spans =
        batches.stream()
            .flatMap(batch -> batch.input().stream())
            .filter(extent.get()::has)
            .toList();
    Map<Span, Long> found = insideEach(Recount.of(around, extent.get(), spans, false));
    Set<Finding> findings = new LinkedHashSet<>();
    long lettersAnewAt = period.ledger().letterTopic().map(Incarnation::firstBatch).orElse(0L);
    long replayedTo = batches.get(0).batch() == 0 ? 0 : -1;
    for (Entry.Done batch : batches) {
      long held = batch.input().stream().mapToLong(span -> found.getOrDefault(span, 0L)).sum();
      // Dead letters that were replayed count as read too.
      boolean replayedNone =
          batch.replayedTo() == replayedTo && (replayedTo == 0 || batch.batch() > lettersAnewAt);
      if (!batch.input().stream().allMatch(extent.get()::reachesBackTo)) {
        findings.add(
            Finding.notCheckable(
                "input that retention has removed from topic \"%s\"".formatted(topic)));
      } else if (replayedNone ? held != batch.counts().read() : held > batch.counts().read()) {
        findings.add(
            Finding.failed(
                "batch %d read %d records, and topic \"%s\" has %d in its range"
                    .formatted(batch.batch(), batch.counts().read(), topic, held)));
      }
      replayedTo = batch.replayedTo();
    }
    return List.copyOf(findings);
  }

  private static Map<Span, Long> insideEach(List<Recount> partitions) {
    Map<Span, Long> found = new HashMap<>();
    for (Recount counted : partitions) {
      for (int i = 0; i < counted.spans().size(); i++) {
        found.put(counted.spans().get(i), counted.inside().get(i).records);
      }
    }
    return found;
  }
}
