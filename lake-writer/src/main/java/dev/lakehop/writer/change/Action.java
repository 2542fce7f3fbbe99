package dev.lakehop.writer.change;

/** What a record does to its key. */
public enum Action {
  /** Writes a row, unless a higher {@code order_by} has been seen. */
  PUT,
  /** Deletes the row by {@code delete_when}, unless a higher {@code order_by} has been seen. */
  DELETE,
  /** Deletes whatever is there, and forgets its {@code order_by}. */
  ERASE
}
