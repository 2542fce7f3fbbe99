package dev.lakehop.ingest.spool;

import dev.lakehop.ingest.admission.Admission;
import dev.lakehop.ingest.admission.Outlets;
import dev.lakehop.ingest.admission.Retrying;
import dev.lakehop.streaming.codec.Words;
import dev.lakehop.streaming.deadletter.DeadLetters;
import dev.lakehop.streaming.format.Provenance;
import dev.lakehop.streaming.format.Rules;
import dev.lakehop.streaming.stage.Cursor;
import dev.lakehop.streaming.stage.PieceReader;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Reads the lines of frames, in a task. */
record SpoolPieces(Rules rules, int recordLimit) implements PieceReader<Stretch> {

  @Override
  public Cursor open(Stretch piece, DeadLetters letters) {
    return new Lines(piece.iterator(), rules, new Outlets(recordLimit, letters));
  }

  @Override
  public Retry retry() {
    return new Retrying(rules, recordLimit, cutLine -> true);
  }

  private static final class Lines implements Cursor {
    private final Iterator<Frame> frames;
    private final Admission admission;
    private String sender = "";
    private long line;
    private byte[] text = new byte[0];
    private int at;

    Lines(Iterator<Frame> frames, Rules rules, Outlets outlets) {
      this.frames = frames;
      admission =
          new Admission(
              rules.reader(Provenance.UTF8),
              Provenance.UTF8,
              () -> sender + " line " + line,
              outlets);
    }

    @Override
    public @Nullable InternalRow next() {
      while (true) {
        while (at < text.length) {
          int from = at;
          int end = Words.indexOf(text, from, text.length, '\n');
          at = end + 1;
          line++;
          InternalRow row =
              admission.offer(text, from, end > from && text[end - 1] == '\r' ? end - 1 : end);
          if (row != null) {
            return row;
          }
        }
        if (!frames.hasNext()) {
          return null;
        }
        begin(frames.next());
      }
    }

    private void begin(Frame frame) {
      sender = frame.sender();
      line = frame.firstLine();
      switch (frame.content()) {
        case LINES -> {
          text = frame.text();
          at = 0;
          line--;
        }
        case TOO_LARGE -> admission.refuseTooLarge(frame.text());
        case CUT ->
            admission.refuseCut("the connection broke in the middle of this line", frame.text());
      }
    }

    @Override
    public long read() {
      return admission.read();
    }
  }
}
