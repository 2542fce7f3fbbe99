package dev.lakehop.cli.audit;

import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.PartitionScan;
import dev.lakehop.streaming.ledger.Span;
import dev.lakehop.streaming.stage.Surroundings;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * The committed records of one partition, counted in a task.
 *
 * @param inside for each span, the records in it
 * @param before for each span, the records between it and the span before; and last, those after
 *     all
 */
record Recount(List<Span> spans, List<Recount.Found> inside, List<Recount.Found> before)
    implements Serializable {
  /** Some records, and the offsets of the first and the last. */
  static final class Found implements Serializable {
    long records;
    long first = -1;
    long last = -1;

    private void add(long offset) {
      first = records++ == 0 ? offset : first;
      last = offset;
    }
  }

  /**
   * Counts each partition from its first span, or else from its start. The spans must not overlap.
   */
  static List<Recount> of(Surroundings around, Extent extent, List<Span> spans, boolean fromStart) {
    Kafka kafka = around.kafka();
    List<Span> sorted = spans.stream().sorted(Comparator.comparingLong(Span::from)).toList();
    List<Integer> partitions = IntStream.range(0, extent.ends().size()).boxed().toList();
    return JavaSparkContext.fromSparkContext(around.spark().get().sparkContext())
        .parallelize(partitions, partitions.size())
        .map(p ->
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
    List<Found> inside = Stream.generate(Found::new).limit(spans.size()).toList();
    List<Found> before = Stream.generate(Found::new).limit(spans.size() + 1L).toList();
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
        (at < spans.size() && record.offset() >= spans.get(at).from() ? inside : before)
            .get(at)
            .add(record.offset());
      }
    }
    return new Recount(spans, inside, before);
  }
}
