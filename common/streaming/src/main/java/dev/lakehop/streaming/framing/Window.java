package dev.lakehop.streaming.framing;

import dev.lakehop.streaming.codec.Words;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The part of a stream that is in memory, with a count of all that has passed through. */
public final class Window implements AutoCloseable {
  private final InputStream in;
  private final CRC32C crc = new CRC32C();

  byte[] bytes = new byte[0];
  int at;
  int end;
  long lines;

  private long offsetOfBytes;
  private long countedFrom;
  private int summedTo;
  private boolean exhausted;
  private @Nullable String damage;

  /**
   * Over a stream that stands at {@code offset}, and throws {@link IOException} only for damage.
   */
  public Window(InputStream in, long offset) {
    this.in = in;
    offsetOfBytes = offset;
    countedFrom = offset;
  }

  public long offset() {
    return offsetOfBytes + at;
  }

  /** Why the stream ended before its end, or null. */
  public @Nullable String damage() {
    return damage;
  }

  /** Reads on, and keeps what has not been passed. False at the end. */
  boolean fill() {
    if (exhausted) {
      return false;
    }
    // How much of a damaged archive comes out depends on the sizes asked for, so they are fixed.
    int chunk = bytes.length == 0 ? 8 << 10 : 256 << 10;
    if (end == bytes.length || bytes.length - end < chunk) {
      sum();
      int kept = end - at;
      byte[] room = kept + chunk > bytes.length ? new byte[2 * kept + chunk] : bytes;
      System.arraycopy(bytes, at, room, 0, kept);
      bytes = room;
      offsetOfBytes += at;
      at = 0;
      summedTo = 0;
      end = kept;
    }
    int before = end;
    try {
      while (!exhausted && end < before + chunk) {
        int read = in.read(bytes, end, before + chunk - end);
        exhausted = read < 0;
        end += Math.max(read, 0);
      }
    } catch (IOException e) {
      exhausted = true;
      damage = e instanceof EOFException ? "it ends too soon" : String.valueOf(e.getMessage());
    }
    return end > before;
  }

  private void sum() {
    crc.update(bytes, summedTo, at - summedTo);
    summedTo = at;
  }

  /** Passes bytes up to this place in memory, and counts their line ends. */
  void pass(int to, char newline) {
    for (int i = Words.indexOf(bytes, at, to, newline);
        i < to;
        i = Words.indexOf(bytes, i + 1, to, newline)) {
      lines++;
    }
    at = to;
  }

  /** Passes all up to an offset, and tells whether the stream is that long. */
  public boolean skipTo(long offset, char newline) {
    while (offset() < offset && (at < end || fill())) {
      pass((int) Math.min(end, offset - offsetOfBytes), newline);
    }
    return offset() >= offset;
  }

  /** Passes the next line end, and tells whether there is one before the offset. */
  public boolean skipLine(long before, char newline) {
    while (offset() < before && (at < end || fill())) {
      at = Words.indexOf(bytes, at, end, newline);
      if (at < end) {
        at++;
        lines++;
        return offset() <= before;
      }
    }
    return false;
  }

  /** Up to this many of the bytes that come next, which are not passed. */
  public byte[] peek(int most) {
    boolean more = true;
    while (more && end - at < most) {
      more = fill();
    }
    return Arrays.copyOfRange(bytes, at, at + Math.min(most, end - at));
  }

  /** Starts the count anew. */
  public void recount() {
    countedFrom = offset();
    summedTo = at;
    lines = 0;
    crc.reset();
  }

  /** What has passed since the count began. */
  public Mark passed() {
    sum();
    return new Mark(offset() - countedFrom, lines, (int) crc.getValue());
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(in);
  }
}
