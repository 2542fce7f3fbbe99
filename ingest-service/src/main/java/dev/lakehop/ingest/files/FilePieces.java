package dev.lakehop.ingest.files;

import dev.lakehop.ingest.admission.Outlets;
import dev.lakehop.ingest.admission.Retrying;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.streaming.deadletter.DeadLetters;
import dev.lakehop.streaming.format.Provenance;
import dev.lakehop.streaming.framing.Mark;
import dev.lakehop.streaming.ledger.Json;
import dev.lakehop.streaming.stage.Batch;
import dev.lakehop.streaming.stage.Cursor;
import dev.lakehop.streaming.stage.PieceReader;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * Reads slices of files, in a task.
 *
 * @param givenUp the files that are lost, and so give nothing
 * @param faults those of whole files that still hold, if dead letters are replayed
 */
record FilePieces(
    Locator locator, Batch batch, long mostRecords, Set<Long> givenUp, Set<String> faults)
    implements PieceReader<FilePieces.Piece> {
  record Piece(List<Slice> slices) implements Serializable {}

  @Override
  public Cursor open(Piece piece, DeadLetters letters) {
    return new Slices(this, piece.slices().iterator(), new Outlets(batch.recordLimit(), letters));
  }

  @Override
  public Retry retry() {
    return new Retrying(
        locator.rules(),
        batch.recordLimit(),
        fault -> fault.equals(Provenance.CUT) || faults.contains(fault));
  }

  private static final class Slices implements Cursor {
    private final FilePieces job;
    private final Iterator<Slice> slices;
    private final Outlets outlets;
    private final List<SliceReport> reports = new ArrayList<>();
    private @Nullable SliceReader current;
    private long read;

    Slices(FilePieces job, Iterator<Slice> slices, Outlets outlets) {
      this.job = job;
      this.slices = slices;
      this.outlets = outlets;
    }

    @Override
    public @Nullable InternalRow next() {
      while (true) {
        if (current != null) {
          InternalRow row = current.next();
          if (row != null) {
            return row;
          }
          reports.add(current.report());
          read += current.read();
          close();
        }
        if (!slices.hasNext() || read >= job.mostRecords) {
          return null;
        }
        begin(slices.next());
      }
    }

    private void begin(Slice slice) {
      if (job.givenUp.contains(slice.file().id())) {
        reports.add(new SliceReport(Mark.NONE, 0, Known.State.MORE, null, null, ""));
        return;
      }
      long most = job.mostRecords - read;
      SliceReader reader =
          job.locator.rules().format() == Ingest.Format.PARQUET
              ? new ParquetSlice(slice, job.locator, most, outlets)
              : new TextSlice(slice, job.locator, most, outlets, job.batch.lease());
      current = reader;
      reader.start();
    }

    @Override
    public long read() {
      return read;
    }

    @Override
    public String report() {
      return Json.write(new SliceReport.All(reports));
    }

    @Override
    public void close() {
      if (current != null) {
        current.close();
        current = null;
      }
    }
  }
}
