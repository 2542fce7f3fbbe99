package dev.lakehop.benchmark.process;

/** A system failed or gave a wrong result, so its run does not count. */
public final class Failure extends RuntimeException {
  public Failure(String message) {
    super(message);
  }
}
