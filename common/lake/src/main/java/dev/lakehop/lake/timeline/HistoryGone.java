package dev.lakehop.lake.timeline;

import dev.lakehop.pipeline.LakehopException;

/** A state of a table, or the way from one to the next, can no longer be read. */
public final class HistoryGone extends LakehopException {
  public HistoryGone(String cause) {
    super(cause);
  }

  /** Hudi's cleaner, or someone else, has removed a file. */
  public static HistoryGone ofFile(String file) {
    return new HistoryGone(file + " has been cleaned or deleted");
  }
}
