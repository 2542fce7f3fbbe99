package dev.lakehop.ingest.spool;

import java.io.Serializable;
import java.util.List;

/** A stretch [from, to) of a spool in which no frame is whole. */
record Gap(long from, long to) implements Serializable {
  boolean within(List<Gap> others) {
    return others.stream().anyMatch(other -> other.from <= from && to <= other.to);
  }
}
