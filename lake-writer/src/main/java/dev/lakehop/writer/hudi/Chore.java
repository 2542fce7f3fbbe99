package dev.lakehop.writer.hudi;

import java.util.Optional;

/** Upkeep that can run beside the stage's batches. */
interface Chore {
  /** Does the slow part on any thread. */
  Rest work();

  /** What is left for the stage's own thread. */
  interface Rest {
    /** Does it, and gives any slow part that must follow. */
    Optional<Chore> finish();
  }

  default void doNow() {
    work().finish().ifPresent(Chore::doNow);
  }

  /** The same chore, with all of it left for the stage's own thread. */
  default Chore inline() {
    return () ->
        () -> {
          doNow();
          return Optional.empty();
        };
  }
}
