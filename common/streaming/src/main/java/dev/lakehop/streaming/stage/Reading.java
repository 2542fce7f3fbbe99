package dev.lakehop.streaming.stage;

import static java.util.Objects.requireNonNull;

import dev.lakehop.streaming.deadletter.DeadLetters;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * Makes a batch's input out of a source's pieces, one task each, and adds what every source needs:
 * counts, dead letters, and the dead letters being replayed, which come first. A source calls one
 * of its two methods once.
 */
public final class Reading {
  private final JavaSparkContext spark;
  private final Batch batch;
  private final String deadLetterTopic;
  private final CollectionAccumulator<PieceReport> reports;
  private @Nullable JavaRDD<InternalRow> rows;

  Reading(SparkSession session, Batch batch, String deadLetterTopic) {
    spark = JavaSparkContext.fromSparkContext(session.sparkContext());
    this.batch = batch;
    this.deadLetterTopic = deadLetterTopic;
    reports = session.sparkContext().collectionAccumulator();
  }

  public Batch batch() {
    return batch;
  }

  /** Reads each piece, which must be serializable, in a task. Their order is the source's order. */
  public <P> JavaRDD<InternalRow> pieces(List<P> pieces, PieceReader<P> reader) {
    JavaRDD<P> input =
        pieces.isEmpty() ? spark.emptyRDD() : spark.parallelize(pieces, pieces.size());
    return read(input, (one, letters) -> reader.open(one.next(), letters), reader::retry);
  }

  /** Reads each partition of something that Spark computes. */
  public <T> JavaRDD<InternalRow> partitions(JavaRDD<T> input, PieceReader<Iterator<T>> reader) {
    return read(input, reader::open, reader::retry);
  }

  private interface Opener<T> extends Serializable {
    Cursor open(Iterator<T> partition, DeadLetters letters);
  }

  private interface Retries extends Serializable, Supplier<PieceReader.Retry> {}

  private <T> JavaRDD<InternalRow> read(JavaRDD<T> input, Opener<T> opener, Retries retries) {
    JavaRDD<InternalRow> all = rowsOf(input, replays(), opener);
    if (replays() > 0) {
      Batch planned = batch;
      String topic = deadLetterTopic;
      Opener<Integer> replay =
          (ignored, letters) -> new ReplayCursor(planned, topic, retries.get(), letters);
      all = rowsOf(spark.parallelize(List.of(0), 1), 0, replay).union(all);
    }
    rows = all;
    return all;
  }

  private <T> JavaRDD<InternalRow> rowsOf(JavaRDD<T> input, int firstIndex, Opener<T> opener) {
    Batch planned = batch;
    String topic = deadLetterTopic;
    CollectionAccumulator<PieceReport> collected = reports;
    return input.mapPartitionsWithIndex(
        (index, partition) ->
            new PieceRows(
                planned, topic, firstIndex + index, collected, l -> opener.open(partition, l)),
        false);
  }

  /** How many pieces are replays. */
  int replays() {
    return batch.plan().replayTo() > batch.plan().replayFrom() ? 1 : 0;
  }

  /**
   * Every piece's report, in order. Pieces that the sink did not read to their end are read now.
   */
  List<PieceReport> complete() {
    JavaRDD<InternalRow> input = requireNonNull(rows, "the source made no use of its Reading");
    Map<Integer, PieceReport> byPiece = reported();
    int[] unread =
        IntStream.range(0, input.getNumPartitions()).filter(i -> !byPiece.containsKey(i)).toArray();
    if (unread.length > 0) {
      input.filter(row -> false).collectPartitions(unread);
    }
    return List.copyOf(reported().values());
  }

  private Map<Integer, PieceReport> reported() {
    Map<Integer, PieceReport> byPiece = new TreeMap<>();
    reports.value().forEach(report -> byPiece.put(report.index(), report));
    return byPiece;
  }
}
