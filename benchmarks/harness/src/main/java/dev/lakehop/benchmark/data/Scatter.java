package dev.lakehop.benchmark.data;

import java.util.SplittableRandom;

/** Random numbers that depend on nothing but their seed, so that any row can be made alone. */
final class Scatter {
  private Scatter() {}

  /** A number that is not negative. */
  static long of(long seed) {
    return new SplittableRandom(seed).nextLong() >>> 1;
  }
}
