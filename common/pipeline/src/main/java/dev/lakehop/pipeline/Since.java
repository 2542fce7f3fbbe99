package dev.lakehop.pipeline;

/** Where a stage starts the first time that it runs. */
public sealed interface Since {
  /** At the oldest data that there is. */
  record Earliest() implements Since {}

  /** After all that there is now. */
  record Latest() implements Since {}

  /** At a time. */
  record At(TimeBound time) implements Since {}
}
