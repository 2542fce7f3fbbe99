package dev.lakehop.ingest.socket;

/** Waits for the threads of sockets. They are never interrupted: that would close the spool. */
final class Threads {
  private Threads() {}

  static void join(Thread thread) {
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
