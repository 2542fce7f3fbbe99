package dev.lakehop.streaming.stage;

import java.util.Optional;

/**
 * What {@code lakehop reset} would do to a stage.
 *
 * @param effect a sentence for the user
 * @param loss what input is gone for good, which the user must accept
 * @param dropsOpenBatch whether a batch that was begun is given up rather than finished
 * @param rereads whether the stage will read its input again, so that its dead letters are void
 * @param action does it, with the ledger held. The notes that it changes are stored after it.
 */
public record Reset(
    String effect,
    Optional<String> loss,
    boolean dropsOpenBatch,
    boolean rereads,
    Runnable action) {
  /** A reset that reads nothing twice. */
  public Reset(String effect, Optional<String> loss, boolean dropsOpenBatch, Runnable action) {
    this(effect, loss, dropsOpenBatch, false, action);
  }

  /** For a stage that nothing stops. */
  public static Reset needless() {
    return new Reset(
        "Nothing stops it, so it will go on from where it is.", Optional.empty(), false, () -> {});
  }
}
