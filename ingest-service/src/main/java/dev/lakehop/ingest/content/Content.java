package dev.lakehop.ingest.content;

import dev.lakehop.ingest.tree.FileTree;
import dev.lakehop.ingest.tree.Sighting;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.streaming.format.Rules;
import dev.lakehop.streaming.framing.Window;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.NoSuchFileException;
import java.util.zip.CRC32C;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BrokenInputStream;

/**
 * The first {@code size} bytes of a file, unpacked. What is added later is not seen. A failure of
 * the file system is an {@link UncheckedIOException}, so that it is never taken for damage.
 */
public final class Content implements AutoCloseable {
  public static final int HEAD_BYTES = 4096;

  private final FileTree.OpenFile file;
  private final Sighting seen;
  private final boolean parquet;
  private long reached;

  public Content(FileTree tree, Sighting seen, Rules rules) throws IOException {
    file = tree.open(seen.path());
    this.seen = seen;
    parquet = rules.format() == Ingest.Format.PARQUET;
  }

  public Sighting seen() {
    return seen;
  }

  /** How far into the file the last read went. */
  public long reached() {
    return reached;
  }

  /** The {@link Stamp#charset} of a file that is begun under these rules. */
  public static String charsetFor(Rules rules) {
    return rules.format() != Ingest.Format.PARQUET && Transcoded.isNeededFor(rules.charset(false))
        ? rules.encoding()
        : "";
  }

  public Stamp stamp(String charset) {
    Packing packing = Packing.of(raw(0, Math.min(4, seen.size())));
    byte[] head = head(new Stamp(packing, charset, 0, 0, 0), HEAD_BYTES);
    return new Stamp(packing, charset, head.length, crc(head), edge(seen.size()));
  }

  /** Whether the file begins, and at that size ends, as one did that had this stamp. */
  public boolean bears(Stamp stamp, long size) {
    return size <= seen.size() && edge(size) == stamp.edge() && begins(stamp, stamp);
  }

  /** Whether the content, which has its {@code own} stamp, has the head of another. */
  public boolean begins(Stamp own, Stamp other) {
    return crc(head(own, other.headLength())) == other.head();
  }

  /** A Parquet file's footer tells most of it, and may be long. */
  private int edge(long size) {
    return crc(Math.max(0, size - (parquet ? 1 << 20 : HEAD_BYTES)), size);
  }

  public byte[] head(Stamp stamp, int most) {
    try (Window start = window(stamp, 0)) {
      return start.peek(most);
    }
  }

  /** The content from an offset on, which a packed file must be read up to. */
  public Window window(Stamp stamp, long offset) {
    if (stamp.seekable()) {
      return new Window(new Raw(offset, seen.size()), offset);
    }
    Window window = new Window(stream(stamp), 0);
    window.skipTo(offset, '\n');
    return window;
  }

  /** The whole content. An {@link IOException} from it means that the file is damaged. */
  public InputStream stream(Stamp stamp) {
    try {
      InputStream bytes = stamp.packing().unpack(new Raw(0, seen.size()));
      return stamp.charset().isEmpty()
          ? bytes
          : new Transcoded(bytes, Charset.forName(stamp.charset()));
    } catch (IOException damage) {
      return new BrokenInputStream(() -> damage);
    }
  }

  public byte[] raw(long from, long to) {
    byte[] bytes = new byte[(int) (to - from)];
    Raw in = new Raw(from, to);
    for (int at = 0; at < bytes.length; ) {
      at += in.read(bytes, at, bytes.length - at);
    }
    return bytes;
  }

  /** The CRC-32C of some of the file's own bytes. */
  public int crc(long from, long to) {
    return crc(raw(from, to));
  }

  private static int crc(byte[] bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    return (int) crc.getValue();
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(file);
  }

  /** Whether the failure says that the file is no longer what was listed. */
  public static boolean hasChanged(Exception failure) {
    Throwable cause = failure instanceof UncheckedIOException ? failure.getCause() : failure;
    return cause instanceof NoSuchFileException
        || cause instanceof FileNotFoundException
        || cause instanceof EOFException;
  }

  private final class Raw extends InputStream {
    private long at;
    private final long end;

    Raw(long from, long to) {
      at = from;
      end = to;
    }

    @Override
    public int read(byte[] bytes, int offset, int most) {
      if (at >= end) {
        return -1;
      }
      try {
        int read = file.read(at, bytes, offset, (int) Math.min(most, end - at));
        if (read < 0) {
          throw new EOFException(seen.path() + " was cut short while it was read");
        }
        at += read;
        reached = at;
        return read;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public int available() {
      return (int) Math.min(Integer.MAX_VALUE, end - at);
    }

    @Override
    public int read() {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }
  }
}
