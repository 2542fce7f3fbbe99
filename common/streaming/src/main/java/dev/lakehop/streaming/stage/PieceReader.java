package dev.lakehop.streaming.stage;

import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.deadletter.DeadLetters;
import java.io.Serializable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * The part of a source that runs in tasks.
 *
 * @param <P> what a task is given to read
 */
public interface PieceReader<P> extends Serializable {
  Cursor open(P piece, DeadLetters deadLetters);

  /** Something that reads this source's dead letters again. */
  Retry retry();

  /** Reads dead letters again, one after another. */
  interface Retry {
    /**
     * The letter's row, valid until the next call, or null if it rightly gives none.
     *
     * @throws BadRecord if it still cannot be taken
     */
    @Nullable InternalRow read(DeadLetter letter);

    /** Whether the letter told of a fault that is over, and so stands for no record. */
    default boolean isVoid(DeadLetter letter) {
      return false;
    }
  }
}
