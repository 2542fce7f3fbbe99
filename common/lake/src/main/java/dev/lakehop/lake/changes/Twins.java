package dev.lakehop.lake.changes;

import dev.lakehop.lake.read.Pass;
import dev.lakehop.lake.read.RowReader;
import dev.lakehop.lake.read.Tasks;
import dev.lakehop.lake.timeline.Slice;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.sketch.BloomFilter;

/**
 * In another program's table rows can share a key, as {@code insert} leaves them. A key that leaves
 * one file group is then not gone while a row with it stays in another.
 *
 * @param compared the groups that a run of commits changed
 * @param others where else those keys may be, as of the run's end
 */
record Twins(List<Work.Difference> compared, Supplier<List<Slice>> others) {
  private static final long MOST_KEYS = 5_000_000;

  /** A key that is taken for removed only costs a second reading of its group. */
  private static final double MISTAKES = 1e-8;

  /** The rows that stay, as {@link Work#held} gives them. A job finds the removed keys at once. */
  Optional<JavaRDD<Change>> search(SparkSession spark, RowReader reader) {
    List<Slice> slices = others.get();
    if (slices.stream()
        .allMatch(
            slice -> compared.stream().allMatch(d -> d.after().group().equals(slice.group())))) {
      return Optional.empty();
    }
    RowReader keys = reader.ofKeys();
    long most =
        Math.min(MOST_KEYS, 1 + compared.stream().mapToLong(d -> d.before().weight()).sum());
    BloomFilter removed =
        Tasks.deal(spark, compared, Tasks.worth(spark, most), difference -> difference.read(keys))
            .filter(change -> change.after() == null)
            .mapPartitions(changes -> {
              BloomFilter some = BloomFilter.create(most, MISTAKES);
              changes.forEachRemaining(change -> some.putBinary(change.key().getBytes()));
              return List.of(some).iterator();
            })
            .reduce(BloomFilter::mergeInPlace);
    if (removed.cardinality() == 0) {
      return Optional.empty();
    }
    Broadcast<BloomFilter> sought =
        JavaSparkContext.fromSparkContext(spark.sparkContext()).broadcast(removed);
    int commit = compared.get(0).commit();
    int tasks = Tasks.worth(spark, slices.stream().mapToLong(Slice::weight).sum());
    return Optional.of(
        Tasks.deal(spark, slices, tasks, slice -> staying(reader, slice, sought.value(), commit)));
  }

  private static Pass<Change> staying(
      RowReader reader, Slice slice, BloomFilter sought, int commit) {
    Predicate<UTF8String> wanted = key -> sought.mightContainBinary(key.getBytes());
    try (Pass<Change> keys = Work.held(reader.ofKeys(), slice, wanted, commit)) {
      return keys.next() == null ? () -> null : Work.held(reader, slice, wanted, commit);
    }
  }
}
