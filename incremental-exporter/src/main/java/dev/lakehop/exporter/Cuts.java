package dev.lakehop.exporter;

import dev.lakehop.lake.read.Tasks;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Cuts a step into batches of a bounded size. */
final class Cuts {
  /** What there is to read under one name. */
  record Lot(String name, long rows, boolean needsShuffle) {}

  private final SparkSession spark;
  private final long limit;

  Cuts(SparkSession spark, long limit) {
    this.spark = spark;
    this.limit = limit;
  }

  /**
   * The batch after {@code previous}, which is null at the step's start. Nothing if none is left.
   */
  Optional<Range> next(Step step, List<Lot> lots, @Nullable Range previous) {
    List<Lot> left =
        lots.stream()
            .filter(lot -> previous == null || lot.name().compareTo(previous.last()) > 0)
            .toList();
    if (previous != null && previous.leavesParts()) {
      return Optional.of(
          parts(
              step,
              previous.last(),
              previous.parts(),
              previous.fromPart() + previous.tasks(),
              previous.tasks(),
              left.isEmpty()));
    }
    if (left.isEmpty()) {
      return Optional.empty();
    }
    Lot first = left.get(0);
    if (first.needsShuffle() || first.rows() > limit) {
      int batches = (int) Math.max(1, (first.rows() + limit - 1) / limit);
      int tasks = Tasks.worth(spark, first.rows() / batches);
      return Optional.of(parts(step, first.name(), batches * tasks, 0, tasks, left.size() == 1));
    }
    int taken = 0;
    long rows = 0;
    while (taken < left.size() && rows + left.get(taken).rows() <= limit) {
      rows += left.get(taken++).rows();
    }
    int tasks = Tasks.worth(spark, rows);
    // Weights are estimates, which may have changed by the time of a replay.
    List<Integer> places = Tasks.balance(left.stream().limit(taken).map(Lot::rows).toList(), tasks);
    return Optional.of(
        new Range(
            step,
            first.name(),
            left.get(taken - 1).name(),
            0,
            0,
            tasks,
            places,
            taken == left.size()));
  }

  private static Range parts(
      Step step, String name, int parts, int from, int tasks, boolean lastLot) {
    return new Range(step, name, name, parts, from, tasks, null, lastLot && from + tasks >= parts);
  }
}
