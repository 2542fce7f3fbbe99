package dev.lakehop.pipeline;

import java.io.Serializable;

/** One mistake in the pipeline file. */
public record Problem(Line line, String cause) implements Serializable {
  @Override
  public String toString() {
    return line + ": " + cause;
  }
}
