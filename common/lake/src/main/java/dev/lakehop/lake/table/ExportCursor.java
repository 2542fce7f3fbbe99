package dev.lakehop.lake.table;

/**
 * How far an exporter has come, as its ledger keeps it under the note {@link #NOTE}. The table's
 * writer holds cleaning and archiving back for it.
 *
 * @param completed the completion time, in 17 digits, up to which every commit is exported
 */
public record ExportCursor(String completed) {
  public static final String NOTE = "cursor";
}
