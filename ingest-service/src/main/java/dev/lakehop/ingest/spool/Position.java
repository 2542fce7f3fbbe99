package dev.lakehop.ingest.spool;

import java.util.List;
import java.util.UUID;

/**
 * What the ledger knows of a spool.
 *
 * @param offset all before it is in Kafka
 * @param emptied whether the stage ended with nothing in the spool, which may then be lost freely
 * @param forgiven damage that the user has accepted
 */
record Position(UUID spool, long offset, boolean emptied, List<Gap> forgiven) {
  static final String NOTE = "spool";

  Position at(long newOffset) {
    return new Position(
        spool, newOffset, false, forgiven.stream().filter(gap -> gap.to() > newOffset).toList());
  }
}
