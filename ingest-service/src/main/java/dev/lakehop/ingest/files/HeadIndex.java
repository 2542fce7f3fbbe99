package dev.lakehop.ingest.files;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Finds the known files with whose head some content begins. */
final class HeadIndex {
  /** Many files may begin alike. Only so many of the latest are offered. */
  private static final int MOST_ALIKE = 32;

  private record Key(int length, int crc, long id) {}

  private final NavigableMap<Key, Known> files =
      new TreeMap<>(
          Comparator.comparingInt(Key::length)
              .thenComparingInt(Key::crc)
              .thenComparingLong(Key::id));

  private static Key key(Known file) {
    return new Key(file.stamp().headLength(), file.stamp().head(), file.id());
  }

  void add(Known file) {
    files.put(key(file), file);
  }

  void remove(Known file) {
    files.remove(key(file));
  }

  List<Known> alike(byte[] head) {
    List<Known> found = new ArrayList<>();
    CRC32C crc = new CRC32C();
    int summed = 0;
    for (Key next = longerThan(0);
        next != null && next.length() <= head.length;
        next = longerThan(summed)) {
      crc.update(head, summed, next.length() - summed);
      summed = next.length();
      int sum = (int) crc.getValue();
      files
          .subMap(new Key(summed, sum, 0), true, new Key(summed, sum, Long.MAX_VALUE), true)
          .descendingMap()
          .values()
          .stream()
          .limit(MOST_ALIKE)
          .forEach(found::add);
    }
    Collections.reverse(found);
    return found;
  }

  private @Nullable Key longerThan(int length) {
    return files.ceilingKey(new Key(length + 1, Integer.MIN_VALUE, 0));
  }
}
