package dev.lakehop.ingest.content;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** How a file is compressed, as its first bytes say. */
public enum Packing {
  PLAIN,
  GZIP,
  ZSTD;

  static Packing of(byte[] start) {
    String magic = HexFormat.of().formatHex(start);
    if (magic.startsWith("1f8b")) {
      return GZIP;
    }
    // The second is a frame to be skipped, with which parallel compressors begin.
    return magic.equals("28b52ffd") || magic.equals("502a4d18") ? ZSTD : PLAIN;
  }

  InputStream unpack(InputStream raw) throws IOException {
    return switch (this) {
      case PLAIN -> raw;
      // The JDK's own reader takes an archive that is cut between its members for whole.
      case GZIP -> new GzipCompressorInputStream(new BufferedInputStream(raw, 64 << 10), true);
      case ZSTD -> new ZstdInputStreamNoFinalizer(raw);
    };
  }
}
