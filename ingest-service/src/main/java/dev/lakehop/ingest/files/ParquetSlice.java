package dev.lakehop.ingest.files;

import dev.lakehop.ingest.admission.Admission;
import dev.lakehop.ingest.admission.Outlets;
import dev.lakehop.ingest.content.Content;
import dev.lakehop.ingest.parquet.ParquetFile;
import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.format.Provenance;
import dev.lakehop.streaming.framing.Mark;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Reads a range of a Parquet file's rows. Each becomes a JSON object. */
final class ParquetSlice extends SliceReader {
  private final Bytes json = new Bytes(256);
  private @Nullable Content content;
  private @Nullable ParquetFile parquet;
  private @Nullable Admission admission;
  private long passed;

  ParquetSlice(Slice slice, Locator locator, long mostRecords, Outlets outlets) {
    super(slice, locator, mostRecords, outlets);
  }

  @Override
  void start() {
    content = locator.open(file);
    try {
      parquet = new ParquetFile(content, file.stamp(), locator.tree(), rules, slice.from());
      admission = admit(parquet.reader(rules), Provenance.UTF8);
      remark = parquet.remark();
    } catch (ParquetFile.Damaged e) {
      if (slice.leads()) {
        stopAt(String.valueOf(e.getMessage()));
      }
    } catch (BadRecord cause) {
      if (slice.leads()) {
        refuse(cause, new byte[0]);
      }
    }
  }

  @Override
  @Nullable InternalRow next() {
    while (parquet != null
        && admission != null
        && state == Known.State.MORE
        && slice.from() + passed < slice.to()
        && passed < mostRecords) {
      try {
        if (!parquet.next(json.clear())) {
          state = Known.State.DONE;
          return null;
        }
      } catch (ParquetFile.Damaged e) {
        refuse(
            new BadRecord(
                Reason.MALFORMED,
                "the file is damaged, and rows from here on are missing: " + e.getMessage()),
            new byte[0]);
        return null;
      }
      passed++;
      InternalRow row = admission.offer(json.array(), 0, json.size());
      if (row != null) {
        return row;
      }
    }
    return null;
  }

  /** After damage, the rest of the slice counts as passed, since later slices have read on. */
  @Override
  Mark passed() {
    boolean damaged = state == Known.State.REFUSED && parquet != null;
    long rows =
        damaged && parquet != null ? Math.min(slice.to(), parquet.rows()) - slice.from() : passed;
    return new Mark(rows, rows, 0);
  }

  @Override
  long doneBytes() {
    return parquet == null
        ? 0
        : (long)
            ((double) (slice.from() + passed)
                / Math.max(1, parquet.rows())
                * (file.seen().size() - 1));
  }

  @Override
  long line() {
    return slice.from() + passed + (state == Known.State.MORE ? 0 : 1);
  }

  @Override
  public void close() {
    if (parquet != null) {
      parquet.close();
    }
    if (content != null) {
      content.close();
    }
  }
}
