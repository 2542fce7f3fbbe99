package dev.lakehop.streaming.deadletter;

import static java.util.Objects.requireNonNull;

/** One record cannot be taken. It has no stack trace, so a file full of them stays fast. */
public final class BadRecord extends RuntimeException {
  private final Reason reason;

  public BadRecord(Reason reason, String message) {
    super(message, null, false, false);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }

  public String message() {
    return requireNonNull(getMessage());
  }
}
