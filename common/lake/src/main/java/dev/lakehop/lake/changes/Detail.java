package dev.lakehop.lake.changes;

/** How much is wanted of what a run of commits did to each key. */
public enum Detail {
  /** Where it ended up. On Lakehop's own tables that needs no earlier state, and is cheapest. */
  OUTCOME,
  /** Where it started and where it ended up. */
  NET,
  /** Its last change, with the removed row if that is a delete. */
  LAST,
  /** Every change, each with the row before it. */
  EVERY
}
