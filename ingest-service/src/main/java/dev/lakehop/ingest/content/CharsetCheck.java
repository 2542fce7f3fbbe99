package dev.lakehop.ingest.content;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.format.Rules;
import dev.lakehop.streaming.framing.Layout;
import java.nio.charset.Charset;
import java.util.Arrays;

/** Some character sets take any bytes at all, so decoding alone never shows that they are wrong. */
public final class CharsetCheck {
  private CharsetCheck() {}

  /** Refuses a file whose start is plainly not in the stage's {@code encoding}. */
  public static void require(Content content, Stamp stamp, Rules rules) {
    Charset charset = stamp.decoded() ? Charset.forName(stamp.charset()) : rules.charset(false);
    if (charset.equals(UTF_8) || !charset.canEncode()) {
      return;
    }
    byte[] head = content.head(new Stamp(stamp.packing(), "", 0, 0, 0), Layout.HEAD_BYTES);
    boolean likeAscii = Arrays.equals("\n".getBytes(charset), "\n".getBytes(UTF_8));
    if (likeAscii ? !stamp.decoded() && isUtf8BeyondAscii(head) : isGibberish(head, charset)) {
      throw new BadRecord(
          Reason.MALFORMED,
          "the file is %s %s. Name its character set in \"encoding\""
              .formatted(likeAscii ? "UTF-8, and not" : "not text in", charset));
    }
  }

  /** The accents of a character set with one byte to each next to never make well-formed UTF-8. */
  private static boolean isUtf8BeyondAscii(byte[] head) {
    String text = new String(head, UTF_8);
    // The head may end in the middle of a character.
    String whole = head.length < Layout.HEAD_BYTES ? text : text.substring(0, text.length() - 1);
    return whole.indexOf('\uFFFD') < 0 && whole.chars().anyMatch(next -> next > 127);
  }

  /**
   * Bytes paired wrongly give no line end, and hardly any ASCII. A byte-order mark vouches for
   * itself.
   */
  private static boolean isGibberish(byte[] head, Charset charset) {
    String raw = new String(head, 0, Math.min(head.length, 2), ISO_8859_1);
    String text = new String(head, charset);
    boolean marked =
        text.startsWith("\uFEFF")
            || (charset.name().equals("UTF-16") && raw.matches("\u00FF\u00FE|\u00FE\u00FF"));
    return !marked
        && text.chars().noneMatch(next -> next == '\n' || next == '\r')
        && 2 * text.chars().filter(next -> next < 128).count() < text.length();
  }
}
