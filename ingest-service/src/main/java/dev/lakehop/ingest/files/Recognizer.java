package dev.lakehop.ingest.files;

import dev.lakehop.ingest.content.Content;
import dev.lakehop.ingest.content.Packing;
import dev.lakehop.ingest.content.Stamp;
import dev.lakehop.ingest.tree.FileTree;
import dev.lakehop.ingest.tree.Sighting;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.streaming.format.Rules;
import dev.lakehop.streaming.framing.Window;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Tells which known file a changed one is, if any. It must begin with all that was read of that
 * file, and be tied to it by more than that: equal bytes alone make two files.
 */
final class Recognizer {
  /** Up to this size, all that was read is compared again each time a file grows. */
  private static final long COMPARED_WHOLE = 1 << 20;

  /** How long after its copy is made a log may still be written to, and then emptied. */
  private static final long MOST_LEAD_MICROS = 60_000_000;

  private final Catalog catalog;
  private final FileTree tree;
  private final Rules rules;

  Recognizer(Catalog catalog, FileTree tree, Rules rules) {
    this.catalog = catalog;
    this.tree = tree;
    this.rules = rules;
  }

  /** The departed file that this content goes on from. */
  Optional<Known> earlier(Content content, byte[] head) throws IOException {
    Sighting now = content.seen();
    Optional<Known> moved = catalog.departed.withInode(now.inode());
    if (moved.isPresent() && now.follows(moved.get().seen()) && continues(content, moved.get())) {
      return moved;
    }
    List<Known> others = new ArrayList<>(catalog.departed.at(now.path()).stream().toList());
    catalog.departed.alike(head).stream().filter(old -> isCopy(now, old)).forEach(others::add);
    List<Known> copied =
        catalog.departed.namesakes(now.path()).stream().filter(this::keptItsInode).toList();
    others.addAll(copied);
    for (Known old : others) {
      if (continues(content, old) && !livesElsewhere(old, now)) {
        return Optional.of(old);
      }
    }
    for (Known old : copied) {
      if (wasOvertaken(content, head, old) && !livesElsewhere(old, now)) {
        try (Window all = content.window(old.stamp(), 0)) {
          all.skipTo(now.size(), '\n');
          return Optional.of(old.cutTo(all.passed()));
        }
      }
    }
    return Optional.empty();
  }

  private boolean keptItsInode(Known old) {
    return catalog
        .withInode(old.seen().inode())
        .filter(entry -> entry.seen.path().equals(old.seen().path()))
        .isPresent();
  }

  /** Whether it is a log's copy, after which the log grew and was read before it was emptied. */
  private boolean wasOvertaken(Content copy, byte[] head, Known log) throws IOException {
    Sighting now = copy.seen();
    long lead = log.seen().modified() - now.modified();
    return log.stamp().seekable()
        && Packing.of(copy.raw(0, Math.min(4, now.size()))) == Packing.PLAIN
        && now.size() < log.read().length()
        && lead >= 0
        && lead < MOST_LEAD_MICROS
        && (head.length < log.stamp().headLength() || copy.begins(log.stamp(), log.stamp()))
        && tree.find(now.path()).equals(Optional.of(now));
  }

  /** Whether a file with another name and inode may have taken the old one's place. */
  private boolean isCopy(Sighting now, Known old) {
    Sighting was = old.seen();
    if (now.inode().isEmpty() && now.follows(was)) {
      return true;
    }
    boolean sameSecond = now.modified() / 1_000_000 == was.modified() / 1_000_000;
    boolean compressed =
        now.name().matches("(?i).*\\.(gz|zst)")
            && old.stamp().packing() == Packing.PLAIN
            && (sameSecond || now.path().startsWith(was.path()));
    boolean truncated =
        keptItsInode(old) && now.path().startsWith(was.path().replaceFirst("\\.[^./]*$", ""));
    return compressed || truncated || (now.name().equals(was.name()) && now.sameAgeAndSize(was));
  }

  /** Whether the old file is still there, and waits to be recognised by its inode or its name. */
  private boolean livesElsewhere(Known old, Sighting here) throws IOException {
    Sighting was = old.seen();
    return holds(catalog.withInode(was.inode()).filter(entry -> entry.seen.follows(was)), old, here)
        || holds(catalog.at(was.path()), old, here);
  }

  private boolean holds(Optional<Catalog.Entry> place, Known old, Sighting here)
      throws IOException {
    Optional<Sighting> there =
        place
            .filter(entry -> entry.known == null && !entry.seen.equals(here))
            .map(entry -> entry.seen);
    if (there.isEmpty()
        || tree.find(there.get().path()).filter(now -> now.follows(there.get())).isEmpty()) {
      return false;
    }
    try (Content other = new Content(tree, there.get(), rules)) {
      return continues(other, old);
    }
  }

  private boolean continues(Content content, Known old) {
    Sighting now = content.seen();
    long read = old.read().length();
    if (rules.format() == Ingest.Format.PARQUET && read > 0) {
      return now.size() == old.seen().size() && content.bears(old.stamp(), now.size());
    }
    boolean trusted =
        now.follows(old.seen()) && (read > COMPARED_WHOLE || now.size() == old.seen().size());
    if (trusted && content.bears(old.stamp(), old.seen().size())) {
      return true;
    }
    Stamp own = content.stamp(old.stamp().charset());
    if (read == 0 || read > COMPARED_WHOLE) {
      boolean sameHead = content.begins(own, old.stamp());
      if (read == 0 || !sameHead) {
        return sameHead;
      }
    }
    try (Window all = content.window(own, 0)) {
      return all.skipTo(read, '\n') && all.passed().crc() == old.read().crc();
    }
  }
}
