package dev.lakehop.ingest.files;

import dev.lakehop.ingest.admission.Admission;
import dev.lakehop.ingest.admission.Outlets;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.format.ColumnNames;
import dev.lakehop.streaming.format.CsvHeader;
import dev.lakehop.streaming.format.Provenance;
import dev.lakehop.streaming.format.RecordReader;
import dev.lakehop.streaming.format.Rules;
import dev.lakehop.streaming.framing.Mark;
import dev.lakehop.streaming.ledger.Json;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** One task's pass over one slice: what text and Parquet have in common. */
abstract sealed class SliceReader implements AutoCloseable permits TextSlice, ParquetSlice {
  final Slice slice;
  final Known file;
  final Locator locator;
  final Rules rules;
  final long mostRecords;
  Known.State state = Known.State.MORE;
  String remark = "";
  @Nullable RecordReader reader;

  private final Outlets outlets;
  private @Nullable Admission admission;
  private Known.@Nullable Refusal refusal;
  private long faults;

  SliceReader(Slice slice, Locator locator, long mostRecords, Outlets outlets) {
    this.slice = slice;
    this.locator = locator;
    this.mostRecords = mostRecords;
    this.outlets = outlets;
    file = slice.file();
    rules = locator.rules();
  }

  /** Opens the file and goes to the slice's first record. */
  abstract void start();

  /** The next row, or null at the end of the slice. */
  abstract @Nullable InternalRow next();

  abstract Mark passed();

  /** About how far into the file it has come. */
  abstract long doneBytes();

  /** The number of the line or row at which it stands. */
  abstract long line();

  @Override
  public abstract void close();

  Admission admit(RecordReader reader, Provenance from) {
    this.reader = reader;
    admission = new Admission(reader, from, this::origin, outlets);
    return admission;
  }

  private String origin() {
    return locator.tree().shown(file.seen().path()) + ":" + line();
  }

  /** Stops at something that more bytes may mend, and reports it if none are to come. */
  void stopAt(String damage) {
    if (slice.closed()) {
      refuse(
          new BadRecord(
              Reason.MALFORMED, "the file is cut or damaged, and was read up to here: " + damage),
          new byte[0]);
    } else {
      state = Known.State.WAITING;
    }
  }

  /** Reports a fault of the whole file, unless that has been done. */
  void refuse(BadRecord cause, byte[] sample) {
    state = Known.State.REFUSED;
    refusal = new Known.Refusal(cause.message(), rules.definition());
    boolean reported =
        file.refusal() != null
            && file.refusal().message().equals(cause.message())
            && slice.leads()
            && passed().length() == 0;
    if (!reported) {
      faults++;
      outlets
          .letters()
          .add(
              DeadLetter.of(
                  cause,
                  origin(),
                  null,
                  sample,
                  Json.write(Provenance.ofFault(refusal.fault(file.id())))));
    }
  }

  long read() {
    return faults + (admission == null ? 0 : admission.read());
  }

  SliceReport report() {
    CsvHeader later = reader == null ? null : reader.laterHeader();
    return later == null
        ? new SliceReport(passed(), doneBytes(), state, refusal, null, remark)
        : new SliceReport(
            passed(),
            doneBytes(),
            state,
            refusal,
            later.names(),
            "it has another header further down, by which the rows below that are read: "
                + ColumnNames.listed(later.names().stream()));
  }
}
