package dev.lakehop.ingest.files;

import dev.lakehop.ingest.content.Stamp;
import dev.lakehop.ingest.tree.Sighting;
import dev.lakehop.streaming.framing.Mark;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file that the stage has come to, as the ledger keeps it under its id.
 *
 * @param extent its length in the units of {@code read}, or -1 if only reading can tell
 * @param read the part of its content that is done
 * @param doneBytes about how much of the file that is
 * @param refusal the last report on it as a whole, if that still holds
 * @param goneAt when it was missed, in milliseconds since 1970, or 0
 * @param header the names of the last CSV header read, if that was not its first
 */
record Known(
    long id,
    Sighting seen,
    Stamp stamp,
    long extent,
    Mark read,
    long doneBytes,
    State state,
    @Nullable Refusal refusal,
    long goneAt,
    @Nullable List<String> header)
    implements Serializable {

  /** Where reading stopped. */
  enum State {
    /** Before the end. */
    MORE,
    /** At the end. */
    DONE,
    /** At something that is unfinished, and waits until the file grows or has been quiet. */
    WAITING,
    /** At a fault of the whole file. It is tried again when it or the settings change. */
    REFUSED
  }

  /** A fault of the whole file, and the settings under which it was found. */
  record Refusal(String message, String definition) implements Serializable {
    /** Names the fault in its dead letter. */
    String fault(long file) {
      return file + ":" + Integer.toHexString(message.hashCode());
    }
  }

  static Known unbegun(long id, Sighting seen, Stamp stamp, long extent) {
    return new Known(id, seen, stamp, extent, Mark.NONE, 0, State.MORE, null, 0, null);
  }

  /** The same file, of which only this start is left. */
  Known cutTo(Mark start) {
    return new Known(id, seen, stamp, extent, start, doneBytes, state, refusal, goneAt, header);
  }

  /** The same file, as it is now. */
  Known as(Sighting now, Stamp newStamp, long newExtent) {
    State next = now.sameAgeAndSize(seen) && newStamp.equals(stamp) ? state : State.MORE;
    return new Known(
        id,
        now,
        newStamp,
        newExtent,
        read,
        Math.min(doneBytes, now.size()),
        next,
        refusal,
        0,
        header);
  }

  Known after(SliceReport slice) {
    boolean moved = slice.passed().length() > 0;
    State next = state == State.MORE ? slice.state() : state;
    return new Known(
        id,
        seen,
        stamp,
        extent,
        read.plus(slice.passed()),
        next == State.MORE || next == State.WAITING
            ? Math.max(doneBytes, slice.doneBytes())
            : seen.size(),
        next,
        slice.refusal() != null || moved || next == State.DONE ? slice.refusal() : refusal,
        0,
        slice.header() != null ? slice.header() : header);
  }

  Known in(State newState) {
    return new Known(id, seen, stamp, extent, read, doneBytes, newState, refusal, goneAt, header);
  }

  Known missedAt(long millis) {
    return new Known(id, seen, stamp, extent, read, doneBytes, state, refusal, millis, header);
  }

  /** Whether it has bytes that have not been read, and that no dead letter stands for. */
  boolean hasUnread() {
    return (state == State.MORE || state == State.WAITING) && doneBytes < seen.size();
  }
}
