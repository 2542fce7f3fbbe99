package dev.lakehop.ingest.files;

import static java.util.Objects.requireNonNull;

import dev.lakehop.ingest.admission.Admission;
import dev.lakehop.ingest.admission.Outlets;
import dev.lakehop.ingest.content.CharsetCheck;
import dev.lakehop.ingest.content.Content;
import dev.lakehop.ingest.tree.Sighting;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.streaming.codec.Limits;
import dev.lakehop.streaming.codec.Words;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.format.ColumnNames;
import dev.lakehop.streaming.format.CsvHeader;
import dev.lakehop.streaming.format.Provenance;
import dev.lakehop.streaming.format.RecordReader;
import dev.lakehop.streaming.framing.Framer;
import dev.lakehop.streaming.framing.Layout;
import dev.lakehop.streaming.framing.Mark;
import dev.lakehop.streaming.framing.Window;
import dev.lakehop.streaming.ledger.KeptOpen;
import dev.lakehop.streaming.ledger.Lease;
import java.util.Arrays;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Reads a slice of a file of text, JSON or CSV. */
final class TextSlice extends SliceReader {
  /** How much of a file's start is studied, and how much if that is not enough. */
  private static final int[] HEADS = {Layout.HEAD_BYTES, 2 * Limits.RECORD_BYTES};

  private static final int SAMPLE_BYTES = 200;

  /** A packed file cannot be entered in the middle, so it stays open from batch to batch. */
  private static final KeptOpen<Shelf> PACKED = KeptOpen.create();

  /** A file, open between two records. */
  private record Place(
      Sighting seen, boolean closed, Content content, Layout layout, Window window) {
    void close() {
      window.close();
      content.close();
    }
  }

  private static final class Shelf implements AutoCloseable {
    @Nullable Place place;

    @Override
    public void close() {
      if (place != null) {
        place.close();
      }
    }
  }

  private final Lease lease;
  private final long base;
  private @Nullable Content content;
  private @Nullable Place place;
  private @Nullable Framer framer;
  private @Nullable Admission admission;
  private long firstOffset;
  private long linesBefore = -1;
  private boolean lineIsOpen;
  private boolean atEnd;

  TextSlice(Slice slice, Locator locator, long mostRecords, Outlets outlets, Lease lease) {
    super(slice, locator, mostRecords, outlets);
    this.lease = lease;
    base = file.read().length();
    firstOffset = base;
  }

  @Override
  void start() {
    Place kept = file.stamp().seekable() || base == 0 ? null : swap(null);
    if (kept != null
        && kept.seen().equals(file.seen())
        && kept.closed() == slice.closed()
        && kept.window().offset() == base) {
      content = kept.content();
      place = kept;
      kept.window().recount();
      begin(
          kept.layout(),
          kept.layout().framer(kept.window(), slice.closed()),
          readerOf(kept.layout()));
      return;
    }
    if (kept != null) {
      kept.close();
    }
    Content opened = locator.open(file);
    content = opened;
    study(opened).ifPresent(layout -> enter(opened, layout));
  }

  private Optional<Layout> study(Content opened) {
    try (Window top = opened.window(file.stamp(), 0)) {
      for (int most : HEADS) {
        byte[] head = top.peek(most);
        boolean ended = head.length < most;
        try {
          CharsetCheck.require(opened, file.stamp(), rules);
          Optional<Layout> layout =
              Layout.of(
                  head,
                  ended ? slice.closed() && top.damage() == null : most != HEADS[0],
                  rules,
                  file.stamp().decoded());
          if (layout.isPresent() && base == 0) {
            layout.get().requireHope(top, readerOf(layout.get()));
          }
          if (layout.isPresent()) {
            return layout;
          }
        } catch (BadRecord cause) {
          if (slice.leads()) {
            refuse(
                cause,
                Arrays.copyOf(
                    head, Math.min(SAMPLE_BYTES, Words.indexOf(head, 0, head.length, '\n'))));
          }
          return Optional.empty();
        }
      }
      if (slice.leads()) {
        end(top.damage(), !slice.closed());
      }
      return Optional.empty();
    }
  }

  private Provenance provenance(Layout layout) {
    CsvHeader first = layout.header();
    return new Provenance(
        file.stamp().decoded(),
        first == null || file.header() == null ? first : first.named(file.header()),
        null);
  }

  private RecordReader readerOf(Layout layout) {
    return rules.fileReader(provenance(layout));
  }

  private void enter(Content opened, Layout layout) {
    long known = Math.max(base, layout.start());
    boolean jumps = layout.byLine() && slice.from() > known;
    long offset = jumps ? slice.from() - 1 : slice.leads() ? Math.max(0, base - 1) : known;
    Window window = opened.window(file.stamp(), offset);
    place = new Place(file.seen(), slice.closed(), opened, layout, window);
    Framer records = layout.framer(window, slice.closed());
    RecordReader rows = readerOf(layout);
    if (slice.leads()) {
      lineIsOpen =
          base > layout.start()
              && !Arrays.equals(window.peek(1), new byte[] {(byte) layout.newline()});
      window.skipTo(base, layout.newline());
    } else if (jumps
        ? !window.skipLine(slice.to(), layout.newline())
        : !skipRecords(records, window, rows)) {
      return;
    }
    firstOffset = window.offset();
    window.recount();
    window.skipTo(known, layout.newline());
    begin(layout, records, rows);
    if (base == 0 && layout.header() != null) {
      remark = new ColumnNames(rules.shape().columns(), layout.header().names()).remark();
    }
  }

  /** Passes the records of earlier slices, and tells whether the file goes on after them. */
  private boolean skipRecords(Framer records, Window window, RecordReader rows) {
    while (window.offset() < slice.from()) {
      Framer.Step step = records.next();
      if (step == Framer.Step.END || step == Framer.Step.UNFINISHED) {
        return false;
      }
      if (step == Framer.Step.RECORD) {
        rows.pass(records.bytes(), records.from(), records.to());
      }
    }
    return true;
  }

  private void begin(Layout layout, Framer records, RecordReader rows) {
    framer = records;
    admission = admit(rows, provenance(layout));
  }

  @Override
  @Nullable InternalRow next() {
    if (place == null || framer == null || admission == null) {
      return null;
    }
    Window window = place.window();
    while (!atEnd && window.offset() < slice.to() && admission.read() < mostRecords) {
      Framer.Step step = framer.next();
      switch (step) {
        case RECORD -> {
          InternalRow row = offer(framer, admission);
          if (row != null) {
            return row;
          }
        }
        case TOO_LARGE -> {
          lineIsOpen = false;
          admission.refuseTooLarge(framer.bytes());
        }
        case END, UNFINISHED -> end(window.damage(), step == Framer.Step.UNFINISHED);
      }
    }
    return null;
  }

  /** A line that was taken without its end may go on later, and that begins no new CSV row. */
  private @Nullable InternalRow offer(Framer record, Admission to) {
    boolean rest = lineIsOpen;
    lineIsOpen = false;
    if (rest && record.from() == record.to()) {
      return null;
    }
    if (rest && rules.format() == Ingest.Format.CSV) {
      requireNonNull(reader).pass(record.bytes(), record.from(), record.to());
      to.refuseCut(
          "this is the rest of a row whose start was read while the file seemed finished",
          Arrays.copyOfRange(record.bytes(), record.from(), record.to()));
      return null;
    }
    return to.offer(record.bytes(), record.from(), record.to());
  }

  private void end(@Nullable String damage, boolean unfinished) {
    atEnd = true;
    if (damage != null || unfinished) {
      stopAt(damage != null ? damage : "its array is never closed");
    } else {
      state = Known.State.DONE;
    }
  }

  @Override
  Mark passed() {
    return framer == null ? Mark.NONE : framer.passed();
  }

  @Override
  long doneBytes() {
    return file.stamp().seekable() || content == null
        ? firstOffset + passed().length()
        : Math.min(content.reached(), file.seen().size() - 1);
  }

  /** Only a dead letter needs to know how many lines the earlier slices have. */
  @Override
  long line() {
    if (linesBefore < 0 && firstOffset > base && place != null) {
      try (Window earlier = place.content().window(file.stamp(), base)) {
        earlier.skipTo(firstOffset, place.layout().newline());
        linesBefore = earlier.passed().lines();
      }
    }
    long inSlice = framer == null ? 0 : atEnd ? framer.passed().lines() : framer.line();
    return file.read().lines() + Math.max(0, linesBefore) + inSlice + 1;
  }

  @Override
  public void close() {
    Place unused = place != null && !file.stamp().seekable() && !atEnd ? swap(place) : place;
    if (unused != null) {
      unused.close();
    } else if (place == null && content != null) {
      content.close();
    }
  }

  private @Nullable Place swap(@Nullable Place kept) {
    KeptOpen.Loan<Shelf> loan = PACKED.borrow(lease, "packed");
    Shelf shelf = loan.get(Shelf::new);
    Place earlier = shelf.place;
    shelf.place = kept;
    loan.keep();
    return earlier;
  }
}
