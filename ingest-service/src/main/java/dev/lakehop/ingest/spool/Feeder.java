package dev.lakehop.ingest.spool;

/** Fills a spool from a socket, on threads of its own. */
public interface Feeder extends AutoCloseable {
  /** Lets lines in. It is called once the ledger knows of the spool. */
  void start();

  /** Returns once nothing more will be appended. */
  @Override
  void close();
}
