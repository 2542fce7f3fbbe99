package dev.lakehop.ingest.files;

import dev.lakehop.ingest.content.Content;
import dev.lakehop.ingest.content.Packing;
import dev.lakehop.ingest.content.Stamp;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.format.Rules;
import dev.lakehop.streaming.framing.Framer;
import dev.lakehop.streaming.framing.Layout;
import dev.lakehop.streaming.framing.Window;
import org.jspecify.annotations.Nullable;

/**
 * What the planner can learn of a file's unread part, by a look that costs little.
 *
 * @param bytes about how large the content is, if only reading can tell its extent
 * @param records the most records that are left
 * @param ends whether its last record is sure to be finished
 * @param sum its {@link #sumOf sum}
 */
record Forecast(long bytes, long records, boolean ends, @Nullable Integer sum) {
  private static final long MOST_SUMMED = 1 << 20;
  private static final long MOST_FRAMED = 8 << 20;
  private static final long LEAST_EXPANSION = 6;
  private static final long STRIDE = 256 << 10;

  /** With {@code framed} it looks for the records. Without, it knows nothing of them. */
  static Forecast of(Content content, Known file, boolean closed, Rules rules, boolean framed) {
    long bytes = file.extent() < 0 ? unpackedSize(content, file.stamp()) : 0;
    Forecast rough = new Forecast(bytes, Long.MAX_VALUE, false, sumOf(content, file, rules));
    long left = file.extent() < 0 ? bytes : file.extent() - file.read().length();
    if (rules.format() == Ingest.Format.PARQUET) {
      return file.extent() < 0 ? rough : rough.with(left, true);
    }
    try {
      return framed && left <= MOST_FRAMED ? rough.counted(content, file, closed, rules) : rough;
    } catch (BadRecord wrongAsAWhole) {
      return rough.with(1, true);
    }
  }

  private Forecast with(long count, boolean finished) {
    return new Forecast(bytes, count, finished, sum);
  }

  private Forecast counted(Content content, Known file, boolean closed, Rules rules) {
    byte[] head = content.head(file.stamp(), Layout.HEAD_BYTES);
    boolean all = closed && head.length < Layout.HEAD_BYTES;
    Layout layout = Layout.of(head, all, rules, file.stamp().decoded()).orElse(null);
    if (layout == null) {
      return this;
    }
    try (Window rest =
        content.window(file.stamp(), Math.max(file.read().length(), layout.start()))) {
      Framer framer = layout.framer(rest, closed);
      for (long count = 0; rest.offset() - file.read().length() <= 2 * MOST_FRAMED; count++) {
        Framer.Step step = framer.next();
        if (step == Framer.Step.END || step == Framer.Step.UNFINISHED) {
          boolean whole = step == Framer.Step.END && rest.damage() == null;
          return with(whole ? count : count + 1, whole);
        }
      }
    }
    return this;
  }

  /** Judged by how much its start grows when it is unpacked. */
  private static long unpackedSize(Content content, Stamp stamp) {
    long size = content.seen().size();
    try (Window start = content.window(stamp, 0)) {
      boolean more = start.skipTo(STRIDE, '\n');
      // An unpacker reads ahead, and has used up what it has when it asks for more.
      long sample = content.reached();
      while (more && content.reached() == sample && start.offset() < Planner.PIECE) {
        more = start.skipTo(start.offset() + STRIDE, '\n');
      }
      double expansion = (double) start.offset() / Math.max(1, sample);
      return (long) (size * Math.max(LEAST_EXPANSION, expansion));
    }
  }

  static boolean isPlainText(Known file, Rules rules) {
    return file.stamp().packing() == Packing.PLAIN && rules.format() != Ingest.Format.PARQUET;
  }

  /** The CRC-32C of the unread bytes of plain text, or null if they are many. */
  static @Nullable Integer sumOf(Content content, Known file, Rules rules) {
    long from = file.stamp().seekable() ? file.read().length() : 0;
    long size = file.seen().size();
    return isPlainText(file, rules) && size - from <= MOST_SUMMED
        ? Integer.valueOf(content.crc(from, size))
        : null;
  }
}
