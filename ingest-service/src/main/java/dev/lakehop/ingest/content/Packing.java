package dev.lakehop.ingest.content;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.zip.GZIPInputStream;

/** How a file is compressed, as its first bytes say. */
public enum Packing {
  PLAIN,
  GZIP,
  ZSTD;

  public static Packing of(byte[] start) {
    String magic = HexFormat.of().formatHex(start);
    if (magic.startsWith("1f8b")) {
      return GZIP;
    }
    // The second is a frame to be skipped, with which parallel compressors begin.
    return magic.equals("28b52ffd") || magic.equals("502a4d18") ? ZSTD : PLAIN;
  }

  public InputStream unpack(InputStream raw) throws IOException {
    return switch (this) {
      case PLAIN -> raw;
      case GZIP -> new WholeGzip(raw);
      case ZSTD -> new ZstdInputStreamNoFinalizer(raw);
    };
  }

  /** The JDK's reader takes an archive that is cut at the start of a later member for whole. */
  private static final class WholeGzip extends GZIPInputStream {
    private static final int TRAILER_BYTES = 8;

    private long unread;

    WholeGzip(InputStream raw) throws IOException {
      super(raw, 16 << 10);
    }

    @Override
    protected void fill() throws IOException {
      super.fill();
      unread = in.available();
    }

    @Override
    public int read(byte[] bytes, int offset, int most) throws IOException {
      int read = super.read(bytes, offset, most);
      if (read < 0 && unread + inf.getRemaining() > TRAILER_BYTES) {
        throw new IOException("what follows its last whole part is not gzip");
      }
      return read;
    }
  }
}
