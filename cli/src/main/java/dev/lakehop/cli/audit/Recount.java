package dev.lakehop.cli.audit;

import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.PartitionScan;
import dev.lakehop.streaming.ledger.Span;
import dev.lakehop.streaming.stage.Surroundings;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * The committed records of one partition, counted in a task.
 *
 * @param inside for each span, the records in it
 * @param before for each span, the records between it and the span before; and last, those after
 *     all
 */
record Recount(List<Span> spans, List<Long> inside, List<Long> before) implements Serializable {
  /**
   * Counts each partition from its first span, or else from its start. The spans must not overlap.
   */
  static List<Recount> of(Surroundings around, Extent extent, List<Span> spans, boolean fromStart) {
    Kafka kafka = around.kafka();
    List<Span> sorted = spans.stream().sorted(Comparator.comparingLong(Span::from)).toList();
    List<Integer> partitions = IntStream.range(0, extent.ends().size()).boxed().toList();
    return JavaSparkContext.fromSparkContext(around.spark().get().sparkContext())
        .parallelize(partitions, partitions.size())
        .map(
            p ->
                count(
                    kafka,
                    extent,
                    p,
                    sorted.stream().filter(span -> span.partition() == p).toList(),
                    fromStart))
        .collect();
  }

  private static Recount count(
      Kafka kafka, Extent extent, int partition, List<Span> spans, boolean fromStart) {
    long[] inside = new long[spans.size()];
    long[] before = new long[spans.size() + 1];
    long end = extent.ends().get(partition);
    long start =
        Math.max(
            extent.starts().get(partition),
            fromStart ? 0 : spans.isEmpty() ? end : spans.get(0).from());
    try (PartitionScan scan = new PartitionScan(kafka, extent.topic(), partition)) {
      scan.seek(start);
      int at = 0;
      for (var record = scan.next(end); record != null; record = scan.next(end)) {
        while (at < spans.size() && record.offset() >= spans.get(at).to()) {
          at++;
        }
        (at < spans.size() && record.offset() >= spans.get(at).from() ? inside : before)[at]++;
      }
    }
    return new Recount(
        spans, LongStream.of(inside).boxed().toList(), LongStream.of(before).boxed().toList());
  }
}
