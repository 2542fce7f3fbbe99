package dev.lakehop.benchmark.trial;

/** The topics of a trial. */
public enum Channel {
  /** What an ingest fills, and an aggregate or a writer reads. */
  EVENTS,
  SUMS,
  FEED
}
