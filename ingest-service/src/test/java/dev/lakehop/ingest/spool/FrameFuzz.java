package dev.lakehop.ingest.spool;

import java.nio.ByteBuffer;

/**
 * A target of {@code fuzz/run}: bytes are no frame, or one that is stored as just those bytes. Past
 * damage the spool is searched for frames, so a sender's own text may be taken for one.
 */
public final class FrameFuzz {
  private FrameFuzz() {}

  public static void fuzzerTestOneInput(byte[] bytes) {
    check(ByteBuffer.wrap(bytes));
    // A fuzzer cannot guess a checksum.
    ByteBuffer sealed =
        ByteBuffer.allocate(12 + bytes.length).putInt(0xFF4C48FE).putInt(bytes.length);
    check(sealed.putInt(Frame.crc(ByteBuffer.wrap(bytes))).put(bytes).flip());
  }

  private static void check(ByteBuffer stored) {
    Frame frame = Frame.decode(stored);
    if (frame == null ? stored.position() != 0 : !frame.encode().equals(stored.flip())) {
      throw new AssertionError("the frame is not what was stored");
    }
  }
}
