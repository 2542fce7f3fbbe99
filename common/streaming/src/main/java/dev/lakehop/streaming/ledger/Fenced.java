package dev.lakehop.streaming.ledger;

import dev.lakehop.pipeline.LakehopException;

/** A later copy of the stage has taken its ledger. */
public final class Fenced extends LakehopException {
  Fenced() {
    super("another copy of this stage has started, so this one ends. Nothing is lost or doubled");
  }
}
