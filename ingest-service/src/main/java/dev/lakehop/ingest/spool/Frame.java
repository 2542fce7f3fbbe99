package dev.lakehop.ingest.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Lines that one sender sent in a row, as the spool stores them: a marker, the length and the
 * CRC-32C of the rest, then the fields.
 *
 * @param firstLine the number of its first line in its connection
 */
@SuppressWarnings("ArrayRecordComponent") // Frames are carried, and never compared.
public record Frame(Content content, String sender, long firstLine, int lines, byte[] text)
    implements Serializable {
  private static final int MARKER = 0xFF4C48FE;
  private static final int PREFIX = 12;
  private static final int FIELDS = 15;

  /** What the text is. The order is part of the stored format. */
  public enum Content {
    /** Whole lines. The last of a connection may lack its line end. */
    LINES,
    /** The start of a line, after which the connection broke. */
    CUT,
    /** The start of a line that is past the limit. */
    TOO_LARGE
  }

  ByteBuffer encode() {
    byte[] name = sender.getBytes(UTF_8);
    int length = FIELDS + name.length + text.length;
    ByteBuffer out = ByteBuffer.allocate(PREFIX + length).putInt(MARKER).putInt(length).putInt(0);
    out.put(stored(content))
        .putLong(firstLine)
        .putInt(lines)
        .putShort((short) name.length)
        .put(name)
        .put(text);
    return out.putInt(8, crc(out.slice(PREFIX, length))).flip();
  }

  private static byte stored(Content content) {
    return (byte) List.of(Content.values()).indexOf(content);
  }

  /** The frame at the buffer's position, which moves past it; null if none is there unharmed. */
  static @Nullable Frame decode(ByteBuffer in) {
    int at = in.position();
    if (in.remaining() < PREFIX + FIELDS || in.getInt(at) != MARKER) {
      return null;
    }
    int length = in.getInt(at + 4);
    if (length < FIELDS
        || length > in.remaining() - PREFIX
        || in.getInt(at + 8) != crc(in.slice(at + PREFIX, length))) {
      return null;
    }
    ByteBuffer fields = in.slice(at + PREFIX, length);
    int content = Byte.toUnsignedInt(fields.get());
    long firstLine = fields.getLong();
    int lines = fields.getInt();
    int nameBytes = fields.getChar();
    // Past damage, a sender's own text is searched for frames, and may have a right checksum.
    if (content >= Content.values().length || nameBytes > fields.remaining()) {
      return null;
    }
    byte[] name = new byte[nameBytes];
    byte[] text = new byte[fields.remaining() - nameBytes];
    fields.get(name).get(text);
    String sender = new String(name, UTF_8);
    if (!Arrays.equals(sender.getBytes(UTF_8), name)) {
      return null;
    }
    in.position(at + PREFIX + length);
    return new Frame(Content.values()[content], sender, firstLine, lines, text);
  }

  static int crc(ByteBuffer bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    return (int) crc.getValue();
  }
}
