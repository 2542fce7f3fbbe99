package dev.lakehop.writer.hudi;

/** Upkeep that can run beside the stage's batches. */
interface Chore {
  /** Does the slow part on any thread, and gives what is left for the stage's own. */
  Runnable work();
}
