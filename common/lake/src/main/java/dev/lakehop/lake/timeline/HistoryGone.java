package dev.lakehop.lake.timeline;

import dev.lakehop.pipeline.LakehopException;
import java.io.FileNotFoundException;
import java.nio.file.NoSuchFileException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hudi.exception.TableNotFoundException;

/** A state of a table, or the way from one to the next, can no longer be read. */
public final class HistoryGone extends LakehopException {
  public HistoryGone(String cause) {
    super(cause);
  }

  /** Hudi's cleaner, or someone else, has removed a file. */
  public static HistoryGone ofFile(String file) {
    return new HistoryGone(file + " has been cleaned or deleted");
  }

  /** Whether the failure comes of a file or a table that is not there. */
  public static boolean explains(Throwable failure) {
    return ExceptionUtils.getThrowableList(failure).stream()
        .anyMatch(cause ->
            cause instanceof FileNotFoundException
                || cause instanceof NoSuchFileException
                || cause instanceof TableNotFoundException);
  }
}
