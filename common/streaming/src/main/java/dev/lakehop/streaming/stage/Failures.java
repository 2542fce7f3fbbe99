package dev.lakehop.streaming.stage;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.UsageException;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Finds the sentence for the user among the exceptions that Spark wraps round a failure. */
public final class Failures {
  private Failures() {}

  static LakehopException explain(Stage stage, Throwable failure) {
    LakehopException own = ExceptionUtils.throwableOfType(failure, LakehopException.class);
    if (own instanceof UsageException) {
      return own;
    }
    return new LakehopException(stage.title() + " stopped: " + describe(failure), failure);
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
