package dev.lakehop.ingest.content;

import java.io.Serializable;

/**
 * What tells a file's content, at a certain size, from others at little cost.
 *
 * @param charset that from which the whole file is turned into UTF-8, or empty if it is not
 * @param head the CRC-32C of the first {@code headLength} bytes of its content, unpacked
 * @param edge that of the last bytes of the file
 */
public record Stamp(Packing packing, String charset, int headLength, int head, int edge)
    implements Serializable {
  /** Whether the content is turned into UTF-8 as it is read. */
  public boolean decoded() {
    return !charset.isEmpty();
  }

  /** Whether an offset in the content is one in the file. */
  public boolean seekable() {
    return packing == Packing.PLAIN && charset.isEmpty();
  }
}
