package dev.lakehop.streaming.ledger;

import java.io.Serializable;

/** What a stage has done with its records. */
public record Counts(long read, long written, long deadLetters) implements Serializable {
  public static final Counts NONE = new Counts(0, 0, 0);

  public Counts plus(Counts more) {
    return new Counts(read + more.read, written + more.written, deadLetters + more.deadLetters);
  }
}
