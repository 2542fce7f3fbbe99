package dev.lakehop.streaming.format;

import dev.lakehop.streaming.codec.Words;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Tells, for next to nothing, that nearly every row of data is no header: none of its cells is like
 * a column's name. Cells are compared by a hash of their letters and digits, from the end.
 */
final class NameSieve {
  private final char delimiter;
  private final int[] hashes;
  private final boolean[] endings = new boolean[256];
  private final boolean digitsLead;

  NameSieve(Collection<String> names, char delimiter, Charset charset) {
    this.delimiter = delimiter;
    digitsLead = names.stream().anyMatch(name -> name.matches("(?s)\\d.*"));
    List<byte[]> spellings =
        names.stream()
            .flatMap(name ->
                Stream.of(name, name.toLowerCase(Locale.ROOT), name.toUpperCase(Locale.ROOT)))
            .map(name -> name.getBytes(charset))
            .toList();
    spellings.forEach(name -> endings[ending(name, 0, name.length)] = true);
    hashes = spellings.stream().mapToInt(name -> hash(name, 0, name.length)).sorted().toArray();
  }

  boolean mayBeHeader(byte[] bytes, int from, int to) {
    // A row that begins with a number can only end in a header, that of a file joined on to it.
    if (!digitsLead && from < to && bytes[from] >= '0' && bytes[from] <= '9') {
      return endsInName(bytes, from, to);
    }
    for (int start = from; start < to; ) {
      int end = Words.indexOf(bytes, start, to, delimiter);
      if (endsInName(bytes, start, end)) {
        return true;
      }
      start = end + 1;
    }
    return false;
  }

  private boolean endsInName(byte[] bytes, int from, int to) {
    return endings[ending(bytes, from, to)]
        && Arrays.binarySearch(hashes, hash(bytes, from, to)) >= 0;
  }

  /** The last byte of the last cell that counts, or 0. */
  private int ending(byte[] bytes, int from, int to) {
    int last = 0;
    for (int i = to - 1; last == 0 && i >= from && bytes[i] != delimiter; i--) {
      last = fold(bytes[i]);
    }
    return last;
  }

  private int hash(byte[] bytes, int from, int to) {
    int hash = 0;
    for (int i = to - 1; i >= from && bytes[i] != delimiter; i--) {
      int next = fold(bytes[i]);
      hash = next == 0 ? hash : 31 * hash + next;
    }
    return hash;
  }

  /** The byte in lower case, or 0 if it is a space or a sign. */
  private static int fold(byte next) {
    if (next < 0 || (next >= '0' && next <= '9')) {
      return next & 0xFF;
    }
    int lower = next | 0x20;
    return lower >= 'a' && lower <= 'z' ? lower : 0;
  }
}
