package dev.lakehop.ingest.spool;

import java.io.IOException;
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

/** The files of a spool. Each is named after the offset at which it begins. */
record Segments(Path folder) {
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
