package dev.lakehop.streaming.stage;

import dev.lakehop.streaming.ledger.Span;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Where a stage's records come from. Batches follow one another strictly: a range is chosen, enters
 * the ledger, is read and written, and is finished before the next is chosen. After a crash the
 * open range is read again with no call of {@link #next}, and must then give the same records. A
 * source keeps its position in {@link StageContext#notes}.
 *
 * @param <R> a record that describes a batch's input, stored as JSON
 */
public interface Source<R> extends AutoCloseable {
  Class<R> rangeType();

  /**
   * The range that follows the last finished one, or nothing if no input is waiting. It is asked
   * again and again, so it should be cheap. When the stage is draining, nothing means the end.
   */
  Optional<R> next();

  /** A range with no records, for a batch that only replays dead letters. */
  R empty();

  /** Called once for a range before Spark builds its batch. */
  default void starting(R range) {}

  /** The range's rows, made with {@link Reading}. No job may run until the result is used. */
  JavaRDD<InternalRow> read(R range, Reading reading);

  /**
   * The range's output is committed, so the position moves past it. Notes changed here are stored
   * together with the end of the batch.
   *
   * @param reports what each piece's cursor reported, in the order of the pieces
   * @return what was read, for the audit: the spans of one name must follow on without a gap
   */
  List<Span> finish(R range, List<String> reports);

  /** Whether the next range is read from the same shuffle as this one, so its files must stay. */
  default boolean sharesShuffleWithNext(R range) {
    return false;
  }

  /** The end of the batch is in the ledger, so its input may be let go. */
  default void finished(R range) {}

  /**
   * Asked before each batch once the stage is to stop. A source that alone holds acknowledged input
   * may take in no more, and answer true to have that input sent first.
   */
  default boolean holdsUpStop() {
    return false;
  }

  /** How much input waits, in records or else in bytes, as last seen. Any thread may ask. */
  long backlog();

  @Override
  default void close() {}
}
