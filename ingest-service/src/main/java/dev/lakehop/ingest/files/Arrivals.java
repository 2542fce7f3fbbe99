package dev.lakehop.ingest.files;

import dev.lakehop.ingest.content.Content;
import dev.lakehop.ingest.content.Packing;
import dev.lakehop.ingest.content.Stamp;
import dev.lakehop.ingest.parquet.ParquetFile;
import dev.lakehop.ingest.tree.FileTree;
import dev.lakehop.ingest.tree.Sighting;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.streaming.format.Rules;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Decides what a new or changed file is: a known one, a new one, none of ours, or not yet to be
 * told.
 */
final class Arrivals {
  /** How long a file must be quiet before it is judged, and the most that it waits for that. */
  private record Patience(Duration quiet, Duration longest) {}

  private static final Patience SETTLING =
      new Patience(Duration.ofSeconds(1), Duration.ofSeconds(10));

  /** For what is named like a log's copy, which is written and synced before the log is emptied. */
  private static final Patience COPYING =
      new Patience(Duration.ofSeconds(10), Duration.ofMinutes(10));

  private final Catalog catalog;
  private final Rules rules;
  private final Predicate<String> wanted;
  private final boolean draining;
  private final Recognizer recognizer;

  Arrivals(
      Catalog catalog, FileTree tree, Rules rules, Predicate<String> wanted, boolean draining) {
    this.catalog = catalog;
    this.rules = rules;
    this.wanted = wanted;
    this.draining = draining;
    recognizer = new Recognizer(catalog, tree, rules);
  }

  /** Whether the file is outside the glob, and need not even be opened. */
  boolean passesOver(Catalog.Entry entry) {
    Sighting seen = entry.seen;
    if (wanted.test(seen.path())
        || !catalog.departed.namesakes(seen.path()).isEmpty()
        || (seen.inode().isEmpty()
            ? !catalog.departed.isEmpty()
            : catalog.departed.withInode(seen.inode()).isPresent())) {
      return false;
    }
    leave(entry);
    return true;
  }

  /** A copy may yet turn out to hold the last lines of its log. */
  private void leave(Catalog.Entry entry) {
    if (!mayBeFreshCopy(entry)) {
      catalog.queue.remove(entry);
    }
  }

  /** Finds out which file the entry is. False if it is too early to tell. */
  boolean recognize(Catalog.Entry entry, Content content) throws IOException {
    Stamp stamp = content.stamp(Content.charsetFor(rules));
    boolean plain = stamp.packing() == Packing.PLAIN && rules.format() != Ingest.Format.PARQUET;
    if (!plain && !isQuiet(entry, SETTLING)) {
      return false;
    }
    byte[] head = content.head(stamp, Content.HEAD_BYTES);
    Optional<Known> earlier = recognizer.earlier(content, head);
    if (earlier.isPresent()) {
      Known old = earlier.get();
      Stamp own =
          old.stamp().charset().equals(stamp.charset())
              ? stamp
              : content.stamp(old.stamp().charset());
      catalog.departed.remove(old.id());
      catalog.store(old.as(entry.seen, own, extent(content, own)));
    } else if (!wanted.test(entry.seen.path())) {
      leave(entry);
    } else if (mayTakeAnothersPlace(entry, head, plain)) {
      return false;
    } else {
      catalog.store(Known.unbegun(catalog.newId(), entry.seen, stamp, extent(content, stamp)));
    }
    return true;
  }

  /** It may be a log's copy, whose original is about to be emptied, or a file being saved again. */
  private boolean mayTakeAnothersPlace(Catalog.Entry entry, byte[] head, boolean plain) {
    boolean copy = mayBeFreshCopy(entry);
    // A small log's head changes as it grows, so that of its copy proves nothing.
    return (copy && plain && head.length < Content.HEAD_BYTES)
        || ((copy || waits(entry, SETTLING))
            && !(catalog.heads.alike(head).isEmpty() && catalog.departed.alike(head).isEmpty()));
  }

  private boolean mayBeFreshCopy(Catalog.Entry entry) {
    String path = entry.seen.path();
    return waits(entry, COPYING)
        && IntStream.range(1, path.length())
            .filter(end -> ".-_".indexOf(path.charAt(end)) >= 0)
            .mapToObj(end -> path.substring(0, end))
            .anyMatch(log -> catalog.at(log).isPresent() && wanted.test(log));
  }

  private boolean isQuiet(Catalog.Entry entry, Patience patience) {
    return draining || entry.quietSince <= System.currentTimeMillis() - patience.quiet().toMillis();
  }

  private boolean waits(Catalog.Entry entry, Patience patience) {
    return !isQuiet(entry, patience)
        && entry.strangeSince > System.currentTimeMillis() - patience.longest().toMillis();
  }

  /** A file of which nothing was read is begun in today's encoding. */
  Known afresh(Known file, Content content) {
    String charset = Content.charsetFor(rules);
    if (file.read().length() > 0 || file.stamp().charset().equals(charset)) {
      return file.in(Known.State.MORE);
    }
    catalog.heads.remove(file);
    Stamp stamp = content.stamp(charset);
    return file.as(file.seen(), stamp, extent(content, stamp)).in(Known.State.MORE);
  }

  private long extent(Content content, Stamp stamp) {
    if (!stamp.seekable()) {
      return -1;
    }
    return rules.format() == Ingest.Format.PARQUET
        ? ParquetFile.rows(content)
        : content.seen().size();
  }
}
