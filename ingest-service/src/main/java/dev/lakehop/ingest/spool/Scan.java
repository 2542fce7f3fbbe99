package dev.lakehop.ingest.spool;

import dev.lakehop.streaming.codec.Limits;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Iterator;
import java.util.NavigableSet;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Reads the frames of a spool between two offsets, and steps over what is missing or damaged. */
final class Scan implements AutoCloseable {
  /** Holds any frame. */
  private static final int LARGE = Limits.RECORD_BYTES + (1 << 20);

  private static final int USUAL = 1 << 20;

  private final Segments segments;
  private final Iterator<Long> starts;
  private final long to;
  private ByteBuffer bytes = ByteBuffer.allocate(0);
  private @Nullable FileChannel file;
  private long fileStart;
  private long fileEnd;

  /** The offset after the bytes in memory. */
  private long loaded;

  private long offset;
  private @Nullable Gap gap;

  /** Neither offset may lie inside a frame. */
  Scan(Segments segments, long from, long to) throws IOException {
    this.segments = segments;
    this.to = to;
    NavigableSet<Long> all = segments.starts();
    starts = all.subSet(Objects.requireNonNullElse(all.floor(from), from), to).iterator();
    offset = from;
  }

  /** The next whole frame, or null at the end. */
  @Nullable Frame next() throws IOException {
    while (bytes.hasRemaining() || loaded < fileEnd || openNext()) {
      long at = loaded - bytes.remaining();
      Frame frame = Frame.decode(bytes);
      if (frame != null) {
        reach(at, loaded - bytes.remaining());
        return frame;
      }
      if (loaded < fileEnd && bytes.remaining() < LARGE) {
        load();
      } else {
        bytes.position(bytes.position() + 1);
      }
    }
    reach(to, to);
    return null;
  }

  private void reach(long start, long end) {
    gap = start > offset ? new Gap(offset, start) : null;
    offset = end;
  }

  /** Where the last frame ends. */
  long offset() {
    return offset;
  }

  /** What was stepped over to come to the last frame, or to the end. */
  @Nullable Gap gap() {
    return gap;
  }

  private boolean openNext() throws IOException {
    while (starts.hasNext()) {
      close();
      fileStart = starts.next();
      file = FileChannel.open(segments.file(fileStart));
      fileEnd = Math.min(to, fileStart + file.size());
      loaded = Math.max(fileStart, offset);
      if (loaded < fileEnd) {
        return true;
      }
    }
    return false;
  }

  private void load() throws IOException {
    long left = fileEnd - loaded + bytes.remaining();
    int size = (int) Math.min(left, bytes.remaining() < USUAL / 2 ? USUAL : 2L * LARGE);
    bytes =
        size > bytes.capacity()
            ? ByteBuffer.allocate(size).put(bytes)
            : bytes.compact().limit(size);
    int wanted = bytes.remaining();
    Utils.readFullyOrFail(file, bytes, loaded - fileStart, "the spool's lines");
    loaded += wanted;
    bytes.flip();
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(file);
  }
}
