package dev.lakehop.pipeline;

import org.jspecify.annotations.Nullable;

/**
 * A failure that the user can act on. Its message says what is wrong, where, and what to do, and is
 * shown without a stack trace. A task that throws one is not helped by another try.
 */
public class LakehopException extends RuntimeException {
  public LakehopException(String message) {
    super(message);
  }

  public LakehopException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** The status that the process ends with. */
  public int exitStatus() {
    return 1;
  }
}
