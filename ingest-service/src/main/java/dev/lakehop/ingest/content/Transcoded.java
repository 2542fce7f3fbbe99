package dev.lakehop.ingest.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.streaming.codec.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.Arrays;

/** Text as UTF-8. What is not in its character set comes out as a byte that no reader takes. */
final class Transcoded extends InputStream {
  /** No text has this character. */
  private static final String BAD = "\uFFFF";

  private final Reader in;
  private final char[] chars = new char[8193];
  private final Bytes out = new Bytes(0);
  private int at;

  Transcoded(InputStream raw, Charset charset) {
    in =
        new InputStreamReader(
            raw,
            charset
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(BAD));
  }

  /** Whether records must be decoded before they can be told apart. */
  static boolean isNeededFor(Charset charset) {
    String marks = "\n\r\t \",;|{}[]\\";
    return !charset.equals(UTF_8)
        && (!charset.canEncode()
            || charset.newEncoder().maxBytesPerChar() > 1
            || !Arrays.equals(marks.getBytes(charset), marks.getBytes(UTF_8)));
  }

  @Override
  public int read(byte[] bytes, int offset, int most) throws IOException {
    if (at == out.size() && !decode()) {
      return -1;
    }
    int length = Math.min(most, out.size() - at);
    System.arraycopy(out.array(), at, bytes, offset, length);
    at += length;
    return length;
  }

  private boolean decode() throws IOException {
    int length = in.read(chars, 0, chars.length - 1);
    if (length < 0) {
      return false;
    }
    if (Character.isHighSurrogate(chars[length - 1])) {
      length += Math.max(0, in.read(chars, length, 1));
    }
    String[] parts = new String(chars, 0, length).split(BAD, -1);
    out.clear().add(parts[0]);
    for (int i = 1; i < parts.length; i++) {
      out.add((char) 0xFF).add(parts[i]);
    }
    at = 0;
    return true;
  }

  @Override
  public int read() throws IOException {
    return at == out.size() && !decode() ? -1 : out.array()[at++] & 0xFF;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
