package dev.lakehop.ingest.admission;

import dev.lakehop.streaming.codec.Limits;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.format.Provenance;
import dev.lakehop.streaming.format.RecordReader;
import dev.lakehop.streaming.ledger.Json;
import java.util.Arrays;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Reads one origin's records, counts them, and makes dead letters of those that fail. */
public final class Admission {
  private final RecordReader reader;
  private final Provenance source;
  private final Supplier<String> origin;
  private final Outlets outlets;
  private long read;

  /** {@code origin} is asked only for a record that fails. */
  public Admission(RecordReader reader, Provenance from, Supplier<String> origin, Outlets outlets) {
    this.reader = reader;
    source = from;
    this.origin = origin;
    this.outlets = outlets;
  }

  /** The record's row, or null if it is blank or has become a dead letter. */
  public @Nullable InternalRow offer(byte[] bytes, int from, int to) {
    try {
      if (to - from > Limits.RECORD_BYTES) {
        throw Limits.tooLarge();
      }
      InternalRow row = Outlets.within(outlets.recordLimit(), reader.read(bytes, from, to));
      read += row == null ? 0 : 1;
      return row;
    } catch (BadRecord cause) {
      refuse(cause, Arrays.copyOfRange(bytes, from, to), source.under(reader.laterHeader()));
      return null;
    }
  }

  /** Sets aside the start of a record that was too large to hold. */
  public void refuseTooLarge(byte[] start) {
    refuse(Limits.tooLarge(), start, source);
  }

  /** Sets aside a part of a line, which must never pass for a whole one. */
  public void refuseCut(String why, byte[] part) {
    refuse(new BadRecord(Reason.MALFORMED, why), part, Provenance.ofFault(Provenance.CUT));
  }

  private void refuse(BadRecord cause, byte[] payload, Provenance from) {
    read++;
    outlets.letters().add(DeadLetter.of(cause, origin.get(), null, payload, Json.write(from)));
  }

  public long read() {
    return read;
  }
}
