package dev.lakehop.streaming.stage;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.UsageException;
import java.io.IOException;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Finds the sentence for the user among the exceptions that Spark wraps round a failure. */
public final class Failures {
  private Failures() {}

  static LakehopException explain(Stage stage, Throwable failure) {
    LakehopException own = ExceptionUtils.throwableOfType(failure, LakehopException.class);
    if (own instanceof UsageException) {
      return own;
    }
    String cause = own == null ? advise(stage, failure) : describe(failure);
    return new LakehopException(stage.title() + " stopped: " + cause, failure);
  }

  private static String advise(Stage stage, Throwable failure) {
    if (Checkpoint.wasBeingRead(failure)) {
      return ("its state cannot be read (%s). Restore its folder, or recompute from the topic"
              + " with: lakehop reset %s")
          .formatted(describe(failure), stage.name());
    }
    if (ExceptionUtils.throwableOfType(failure, IOException.class) != null) {
      return describe(failure)
          + ". Check that its files can be reached, and that the disks of its state, its table and"
          + " the temporary folder have room. Started again, it goes on where it stopped";
    }
    return describe(failure);
  }

  /** Our own message if there is one, or else the first line of the deepest cause. */
  public static String describe(Throwable failure) {
    LakehopException own = ExceptionUtils.throwableOfType(failure, LakehopException.class);
    if (own != null) {
      return String.valueOf(own.getMessage());
    }
    return ExceptionUtils.getRootCauseMessage(failure).lines().findFirst().orElse("");
  }
}
