package dev.lakehop.streaming.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Hands records on in UTF-8, less a byte-order mark. Files joined end to end have several. */
public record Decoding(Charset charset, RecordReader next) implements RecordReader {
  @Override
  public @Nullable InternalRow read(byte[] bytes, int from, int to) {
    int start = afterMark(bytes, from, to);
    if (charset.equals(UTF_8)) {
      return next.read(bytes, start, to);
    }
    byte[] text = text(charset, bytes, start, to).getBytes(UTF_8);
    return next.read(text, 0, text.length);
  }

  /** Where the text begins, if it may begin with UTF-8's byte-order mark. */
  public static int afterMark(byte[] bytes, int from, int to) {
    boolean marked =
        to - from >= 3
            && bytes[from] == (byte) 0xEF
            && bytes[from + 1] == (byte) 0xBB
            && bytes[from + 2] == (byte) 0xBF;
    return marked ? from + 3 : from;
  }

  /** Refuses bytes that are not in the character set. */
  public static String text(Charset charset, byte[] bytes, int from, int to) {
    try {
      return charset.newDecoder().decode(ByteBuffer.wrap(bytes, from, to - from)).toString();
    } catch (CharacterCodingException e) {
      throw new BadRecord(
          Reason.MALFORMED,
          "its bytes are not %s. Name the file's character set in \"encoding\"".formatted(charset));
    }
  }
}
