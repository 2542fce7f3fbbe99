package dev.lakehop.writer.publish;

import dev.lakehop.streaming.stage.Batch;
import dev.lakehop.streaming.topic.TopicRange;
import dev.lakehop.writer.design.Head;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;

/** A table in the hands of its writer. Only the stage's thread calls it. */
public interface LakeTable extends AutoCloseable {
  /** Nothing if the table is yet to be created. */
  Optional<Head> head();

  /** Creates the table, or gives it new columns or a new position, at once. */
  void declare(Head head);

  /**
   * Stages a batch's changes, and the position that they lead to.
   *
   * @return how many rows it writes or deletes
   */
  long stage(Publication publication, Batch batch, TopicRange range, JavaRDD<InternalRow> changes);

  /** Whether the records that wait should wait longer, for the sake of larger files. */
  default boolean prefersToWait(long records) {
    return false;
  }

  /** Does whatever upkeep is due, without waiting for any. It is called between batches. */
  default void keepUp(boolean backlog) {}

  /** Leaves the table well kept, at the end of a drain. */
  default void settle() {}

  @Override
  default void close() {}
}
