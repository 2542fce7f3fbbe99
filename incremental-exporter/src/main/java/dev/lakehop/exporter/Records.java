package dev.lakehop.exporter;

import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.DeadLetters;
import dev.lakehop.streaming.stage.Cursor;
import dev.lakehop.streaming.stage.PieceReader;
import java.io.Serializable;
import java.util.Iterator;

/** Opens the writer of a task's records. */
record Records<T>(FeedWriter.Setup setup, Writers<T> writers) implements PieceReader<Iterator<T>> {
  interface Writers<T> extends Serializable {
    FeedWriter<T> open(FeedWriter.Setup setup, Iterator<T> input, DeadLetters letters);
  }

  @Override
  public Cursor open(Iterator<T> input, DeadLetters letters) {
    return writers.open(setup, input, letters);
  }

  @Override
  public Retry retry() {
    return retry(setup.settings());
  }

  /**
   * A letter's row is never sent, since the key may have a newer one by now. If the settings have
   * changed, the feed was brought level under the new ones, and the letter is settled.
   */
  static Retry retry(String settings) {
    return letter -> {
      if (letter.context().equals(settings)) {
        throw new BadRecord(letter.reason(), letter.message());
      }
      return null;
    };
  }

  /** For a batch that reads nothing of the table. */
  record None(String settings) implements PieceReader<Integer> {
    @Override
    public Cursor open(Integer piece, DeadLetters letters) {
      throw new IllegalStateException("the batch has no pieces");
    }

    @Override
    public Retry retry() {
      return Records.retry(settings);
    }
  }
}
