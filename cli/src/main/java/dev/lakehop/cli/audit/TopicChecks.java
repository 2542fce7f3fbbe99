package dev.lakehop.cli.audit;

import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.ledger.Entry;
import dev.lakehop.streaming.ledger.Span;
import dev.lakehop.streaming.stage.Finding;
import dev.lakehop.streaming.stage.Surroundings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares what a ledger says was read and written with what the topics hold. */
record TopicChecks(Surroundings around, Period period) {
  /** Each batch must have read as many records as its range holds. */
  List<Finding> input(String topic) {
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
            .filter(span -> isIn(topic, span))
            .toList();
    Map<Span, Long> found = insideEach(Recount.of(around, extent.get(), spans, false));
    Set<Finding> findings = new LinkedHashSet<>();
    long replayedTo = batches.get(0).batch() == 0 ? 0 : -1;
    for (Entry.Done batch : batches) {
      long held = batch.input().stream().mapToLong(span -> found.getOrDefault(span, 0L)).sum();
      // Dead letters that were replayed count as read too.
      boolean agrees =
          batch.replayedTo() == replayedTo
              ? held == batch.counts().read()
              : held <= batch.counts().read();
      if (!batch.input().stream()
          .allMatch(span -> isIn(topic, span) && extent.get().reachesBackTo(span))) {
        findings.add(
            Finding.notCheckable(
                "input that retention has removed from topic \"%s\"".formatted(topic)));
      } else if (!agrees) {
        findings.add(
            Finding.failed(
                "batch %d read %d records, and topic \"%s\" has %d in its range"
                    .formatted(batch.batch(), batch.counts().read(), topic, held)));
      }
      replayedTo = batch.replayedTo();
    }
    return List.copyOf(findings);
  }

  /**
   * Each batch's records must be where the ledger says.
   *
   * @param own whether the stage alone may write the topic
   */
  List<Finding> output(String topic, Optional<Extent> extent, boolean own) {
    List<Entry.Done> batches = own ? period.sinceReset() : period.batches();
    List<Span> spans =
        batches.stream()
            .flatMap(batch -> merged(batch.output()))
            .filter(span -> isIn(topic, span))
            .toList();
    if (extent.isEmpty()) {
      return spans.isEmpty()
          ? List.of()
          : List.of(Finding.failed("topic \"%s\" is gone".formatted(topic)));
    }
    boolean complete =
        period.wholeHistory()
            && period.ledger().restarts().isEmpty()
            && (batches.isEmpty() || batches.get(0).batch() == 0);
    Set<Finding> findings = new LinkedHashSet<>();
    if (period.wholeHistory() && batches.size() == Entry.BATCHES_KEPT) {
      findings.add(
          Finding.notCheckable(
              "batches before the last %d, of which the ledger keeps only the sums"
                  .formatted(Entry.BATCHES_KEPT)));
    }
    List<Long> ends = Extent.of(topic, around.topics()).orElse(extent.get()).ends();
    List<Recount> partitions = Recount.of(around, extent.get(), spans, own && complete);
    for (int p = 0; p < partitions.size(); p++) {
      Recount counted = partitions.get(p);
      for (int i = 0; i < counted.spans().size(); i++) {
        Span span = counted.spans().get(i);
        if (span.to() <= extent.get().ends().get(p)) {
          compare(span, counted.inside().get(i), extent.get(), own).ifPresent(findings::add);
        } else if (span.to() > ends.get(p)) {
          findings.add(beyondTheEnd(span));
        }
      }
      if (own) {
        findings.addAll(strangers(Span.partition(topic, p), counted));
      }
    }
    return List.copyOf(findings);
  }

  private Finding beyondTheEnd(Span span) {
    Topics.Info topic =
        around.topics().find(span.of().substring(0, span.of().lastIndexOf('/'))).orElseThrow();
    return around.topics().highWatermarks(topic).get(span.partition()) >= span.to()
        ? Finding.notCheckable("records of %s behind an open transaction".formatted(span.of()))
        : Finding.failed(
            "%s ends before offset %d, to which the stage wrote"
                .formatted(span.of(), span.to() - 1));
  }

  private static Optional<Finding> compare(Span span, long held, Extent extent, boolean own) {
    if (held == span.records()) {
      return Optional.empty();
    }
    if (held < span.records() && (extent.compacted() || !extent.reachesBackTo(span))) {
      return Optional.of(
          Finding.notCheckable(
              "records that %s has removed from topic \"%s\""
                  .formatted(extent.compacted() ? "compaction" : "retention", extent.topic())));
    }
    if (held > span.records() && !own) {
      return Optional.of(
          Finding.notCheckable(
              "repeats where other producers wrote to topic \"%s\" at the same time"
                  .formatted(extent.topic())));
    }
    return Optional.of(
        Finding.failed(
            "%s has %d records at offsets %d to %d, where the stage wrote %d"
                .formatted(span.of(), held, span.from(), span.to() - 1, span.records())));
  }

  /** Records that no batch wrote. Those after the last may belong to a batch that is under way. */
  private List<Finding> strangers(String partition, Recount counted) {
    List<Finding> findings = new ArrayList<>();
    int places = counted.spans().size() + (period.ledger().openPlan().isPresent() ? 0 : 1);
    for (int i = 0; i < places; i++) {
      if (counted.before().get(i) > 0) {
        long from = i == 0 ? 0 : counted.spans().get(i - 1).to();
        findings.add(
            Finding.failed(
                "%s has %d records from offset %d on that the stage did not write"
                    .formatted(partition, counted.before().get(i), from)));
      }
    }
    return findings;
  }

  /** One span for each partition: the units of a batch write side by side. */
  private static Stream<Span> merged(List<Span> units) {
    return units.stream()
        .collect(
            Collectors.toMap(
                Span::of,
                span -> span,
                (a, b) ->
                    new Span(
                        a.of(),
                        Math.min(a.from(), b.from()),
                        Math.max(a.to(), b.to()),
                        a.records() + b.records())))
        .values()
        .stream();
  }

  private static Map<Span, Long> insideEach(List<Recount> partitions) {
    Map<Span, Long> found = new HashMap<>();
    for (Recount counted : partitions) {
      for (int i = 0; i < counted.spans().size(); i++) {
        found.put(counted.spans().get(i), counted.inside().get(i));
      }
    }
    return found;
  }

  private static boolean isIn(String topic, Span span) {
    return span.of().startsWith(topic + "/");
  }
}
