package dev.lakehop.streaming.format;

import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import org.jspecify.annotations.Nullable;

/**
 * What a dead letter keeps so that it can be read again.
 *
 * @param decoded whether the record has been turned into UTF-8 already
 * @param header that of its CSV file
 * @param fault set if the letter is no whole record, but tells of a cut line or of a whole file
 */
public record Provenance(boolean decoded, @Nullable CsvHeader header, @Nullable String fault) {
  public static final Provenance UTF8 = new Provenance(true, null, null);

  /** The fault of a part of a line, which no replay mends. */
  public static final String CUT = "cut";

  public static Provenance ofFault(String fault) {
    return new Provenance(true, null, fault);
  }

  /** For the rows below a later header, if there is one. */
  public Provenance under(@Nullable CsvHeader later) {
    return later == null ? this : new Provenance(decoded, later, fault);
  }

  CsvHeader requireHeader() {
    if (header == null) {
      throw new BadRecord(Reason.MALFORMED, "it was not read as CSV, so it has no header");
    }
    return header;
  }
}
