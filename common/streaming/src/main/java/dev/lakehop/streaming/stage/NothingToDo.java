package dev.lakehop.streaming.stage;

import dev.lakehop.pipeline.LakehopException;

/** A stage that is draining or stopping will not wait for what it lacks. This is no failure. */
public final class NothingToDo extends LakehopException {
  NothingToDo(String awaited) {
    super("nothing to do without " + awaited);
  }
}
