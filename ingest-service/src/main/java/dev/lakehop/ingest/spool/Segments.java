package dev.lakehop.ingest.spool;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;

/** The files of a spool. Each is named after the offset at which it begins. */
record Segments(Path folder) {
  /** Takes what a spool holds, in order. Both methods tell whether to go on. */
  interface Visitor {
    boolean frame(Frame frame, long end);

    boolean gap(Gap gap);
  }

  Path file(long start) {
    return folder.resolve(String.format(Locale.ROOT, "%019d.lines", start));
  }

  NavigableSet<Long> starts() throws IOException {
    if (!Files.isDirectory(folder)) {
      return new TreeSet<>();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.matches("\\d{19}\\.lines"))
          .map(name -> Long.parseLong(name.substring(0, 19)))
          .collect(Collectors.toCollection(TreeSet::new));
    }
  }

  /** Visits all from one offset to another, neither of which is inside a frame. */
  void read(long from, long to, Visitor visitor) throws IOException {
    NavigableSet<Long> starts = starts();
    long reached = from;
    for (long start :
        starts.subSet(Math.min(from, Objects.requireNonNullElse(starts.floor(from), from)), to)) {
      long first = Math.max(start, reached);
      ByteBuffer bytes = load(start, first, to);
      while (bytes.hasRemaining()) {
        long at = first + bytes.position();
        Frame frame = Frame.decode(bytes);
        if (frame == null) {
          bytes.position(bytes.position() + 1);
          continue;
        }
        if (at > reached && !visitor.gap(new Gap(reached, at))) {
          return;
        }
        reached = first + bytes.position();
        if (!visitor.frame(frame, reached)) {
          return;
        }
      }
    }
    if (reached < to) {
      visitor.gap(new Gap(reached, to));
    }
  }

  private ByteBuffer load(long start, long from, long to) throws IOException {
    try (FileChannel file = FileChannel.open(file(start))) {
      ByteBuffer bytes =
          ByteBuffer.allocate(
              Math.toIntExact(Math.max(0, Math.min(to, start + file.size()) - from)));
      Utils.readFully(file, bytes, from - start);
      return bytes.flip();
    }
  }

  /** Deletes the files that lie wholly before an offset. The last ends at {@code end}. */
  void deleteBefore(long offset, long end) throws IOException {
    NavigableSet<Long> starts = starts();
    for (long start : starts) {
      if (Objects.requireNonNullElse(starts.higher(start), end) <= offset) {
        Files.delete(file(start));
      }
    }
  }

  /** Drops all from an offset on, and puts the rest of the last file on disk. */
  void cutAt(long end) throws IOException {
    NavigableSet<Long> starts = starts();
    for (long start : starts.tailSet(end)) {
      Files.delete(file(start));
    }
    Long last = starts.lower(end);
    if (last != null) {
      try (FileChannel file = FileChannel.open(file(last), StandardOpenOption.WRITE)) {
        file.truncate(end - last).force(false);
      }
    }
  }

  static void sync(Path folder) throws IOException {
    try (FileChannel entries = FileChannel.open(folder)) {
      entries.force(true);
    }
  }
}
