package dev.lakehop.streaming.framing;

import java.io.Serializable;
import org.apache.hadoop.util.CrcUtil;
import org.apache.hadoop.util.PureJavaCrc32C;

/**
 * A stretch of a file's content, most often from its start.
 *
 * @param length in bytes of text, or in rows of Parquet
 * @param lines how many line ends it has
 * @param crc the CRC-32C of its bytes
 */
public record Mark(long length, long lines, int crc) implements Serializable {
  public static final Mark NONE = new Mark(0, 0, 0);

  /** This stretch and the one that follows it. */
  public Mark plus(Mark next) {
    return new Mark(
        length + next.length,
        lines + next.lines,
        CrcUtil.compose(crc, next.crc, next.length, PureJavaCrc32C::mod));
  }
}
