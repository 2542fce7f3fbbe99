package dev.lakehop.cli.audit;

import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.ledger.Entry;
import dev.lakehop.streaming.ledger.Span;
import dev.lakehop.streaming.stage.Finding;
import dev.lakehop.streaming.stage.Surroundings;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * Each batch's records must be where the ledger says.
 *
 * @param own whether the stage alone may write the topic
 */
record OutputCheck(Surroundings around, Period period, boolean own) {
  /** The extent must be older than the ledger. */
  List<Finding> of(String topic, Optional<Extent> extent) {
    List<Entry.Done> batches = own ? period.sinceReset() : period.batches();
    if (extent.isPresent()) {
      return of(extent.get(), batches);
    }
    return batches.stream()
            .flatMap(batch -> batch.output().stream())
            .anyMatch(span -> span.of().startsWith(topic + "/"))
        ? List.of(Finding.failed("topic \"%s\" is gone".formatted(topic)))
        : List.of();
  }

  private List<Finding> of(Extent extent, List<Entry.Done> batches) {
    Written written = Written.to(extent, batches, period.ledger());
    Set<Finding> findings = new LinkedHashSet<>(written.losses());
    if (period.wholeHistory() && batches.size() == Entry.BATCHES_KEPT) {
      findings.add(
          Finding.notCheckable(
              "batches before the last %d, of which the ledger keeps only the sums"
                  .formatted(Entry.BATCHES_KEPT)));
    }
    boolean complete =
        period.wholeHistory()
            && period.ledger().restarts().isEmpty()
            && (batches.isEmpty() || batches.get(0).batch() == 0);
    List<Long> ends = Extent.of(extent.topic(), around.topics()).orElse(extent).ends();
    List<Recount> partitions = Recount.of(around, extent, written.spans(), own && complete);
    for (int p = 0; p < partitions.size(); p++) {
      Recount counted = partitions.get(p);
      for (int i = 0; i < counted.spans().size(); i++) {
        Span span = counted.spans().get(i);
        if (span.to() <= extent.ends().get(p)) {
          compare(span, counted.inside().get(i), extent).ifPresent(findings::add);
        } else if (span.to() > ends.get(p)) {
          findings.add(beyondTheEnd(span, extent));
        }
      }
      if (own) {
        findings.addAll(strangers(Span.partition(extent.topic(), p), counted));
      }
    }
    return List.copyOf(findings);
  }

  private Finding beyondTheEnd(Span span, Extent extent) {
    Topics.Description topic = around.topics().find(extent.topic()).orElseThrow();
    return around.topics().highWatermarks(topic).get(span.partition()) >= span.to()
        ? Finding.notCheckable("records of %s behind an open transaction".formatted(span.of()))
        : Finding.failed(
            "%s ends before offset %d, to which the stage wrote"
                .formatted(span.of(), span.to() - 1));
  }

  private Optional<Finding> compare(Span span, Recount.Found held, Extent extent) {
    // The stage wrote both ends of the span, so another's record cannot stand in for one of them.
    long endsGone =
        LongStream.of(span.from(), span.to() - 1)
            .distinct()
            .filter(end -> end != held.first && end != held.last)
            .count();
    boolean lacks = held.records < span.records() || endsGone > 0;
    boolean extra = held.records > span.records() - endsGone;
    if ((lacks && !extent.compacted() && extent.reachesBackTo(span)) || (extra && own)) {
      return Optional.of(
          Finding.failed(
              "%s has %d records at offsets %d to %d, where the stage wrote %d%s"
                  .formatted(
                      span.of(),
                      held.records,
                      span.from(),
                      span.to() - 1,
                      span.records(),
                      lacks && extra ? ", of which the first or the last is gone" : "")));
    }
    if (lacks) {
      return Optional.of(
          Finding.notCheckable(
              "records that %s has removed from topic \"%s\""
                  .formatted(extent.compacted() ? "compaction" : "retention", extent.topic())));
    }
    return extra
        ? Optional.of(
            Finding.notCheckable(
                "repeats where other producers wrote to topic \"%s\" at the same time"
                    .formatted(extent.topic())))
        : Optional.empty();
  }

  /** Records that no batch wrote. Those after the last may belong to a batch that is under way. */
  private List<Finding> strangers(String partition, Recount counted) {
    return counted.before().stream()
        .limit(counted.spans().size() + (period.ledger().openPlan().isPresent() ? 0L : 1L))
        .filter(found -> found.records > 0)
        .map(found ->
            Finding.failed(
                "%s has %d records at offsets %d to %d that the stage did not write"
                    .formatted(partition, found.records, found.first, found.last)))
        .toList();
  }
}
