package dev.lakehop.aggregate.probe;

/** Notes which of the state that one row reaches is still open. */
final class Tally {
  private final long watermarkMicros;
  private boolean closed;
  private boolean open;

  Tally(long watermarkMicros) {
    this.watermarkMicros = watermarkMicros;
  }

  void clear() {
    closed = false;
    open = false;
  }

  /** Tells whether state that ends at this time is open. */
  boolean reach(long endMicros) {
    boolean isOpen = endMicros > watermarkMicros;
    open |= isOpen;
    closed |= !isOpen;
    return isOpen;
  }

  boolean allClosed() {
    return closed && !open;
  }
}
