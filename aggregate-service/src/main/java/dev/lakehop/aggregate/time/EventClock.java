package dev.lakehop.aggregate.time;

import java.io.Serializable;

/**
 * How far one partition's event time has come. A jump of more than {@code max_ahead}, and the very
 * first time seen, count only once the next record bears them out.
 */
public final class EventClock {
  static final long NONE = Long.MIN_VALUE;

  /**
   * A clock between batches, in microseconds.
   *
   * @param jump a time that waits to be borne out
   */
  public record State(long high, long jump) implements Serializable {
    public static final State UNSET = new State(NONE, NONE);
  }

  private final long maxAhead;
  private long high;
  private long jump;

  public EventClock(State state, long maxAheadMicros) {
    maxAhead = maxAheadMicros;
    high = state.high();
    jump = state.jump();
  }

  public void see(long time) {
    if (isNear(time)) {
      high = Math.max(high, time);
      jump = NONE;
    } else if (jump == NONE) {
      jump = time;
    } else {
      long later = Math.max(jump, time);
      high = Math.min(jump, time);
      jump = NONE;
      see(later);
    }
  }

  private boolean isNear(long time) {
    return high != NONE && time - high <= maxAhead;
  }

  public State state() {
    return new State(high, jump);
  }
}
