package dev.lakehop.ingest.files;

import dev.lakehop.ingest.content.Content;
import dev.lakehop.ingest.content.Packing;
import dev.lakehop.ingest.content.Stamp;
import dev.lakehop.ingest.format.Rules;
import dev.lakehop.ingest.framing.Mark;
import dev.lakehop.ingest.parquet.ParquetFile;
import dev.lakehop.ingest.tree.FileTree;
import dev.lakehop.ingest.tree.Sighting;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.host.Terminal;
import dev.lakehop.streaming.ledger.Json;
import dev.lakehop.streaming.stage.Reset;
import dev.lakehop.streaming.stage.StageContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.fs.GlobPattern;

/** The folder as the driver sees it: which file comes next, and whether any has been lost. */
public final class Inbox {
  /** How long a file must be quiet before its last record needs no end. */
  private static final Duration QUIET = Duration.ofMinutes(1);

  /** How long a file that may be a copy in the making must be quiet, and the most that it waits. */
  private static final Duration SETTLING = Duration.ofSeconds(1);

  private static final Duration LONGEST_SETTLING = Duration.ofSeconds(10);

  /** What became of a look at a file in the queue. */
  sealed interface Turn {
    /** It can be read now. */
    record Ready(Known file, boolean closed) implements Turn {}

    /** Later files may go ahead. */
    record Pass() implements Turn {}

    /** It is still being written, and later files must wait. */
    record Hold() implements Turn {}

    /** It is no longer what was listed. */
    record Changed() implements Turn {}
  }

  final FileTree tree;
  final Catalog catalog;
  private final Rules rules;
  private final StageContext context;
  private final Predicate<String> wanted;
  private final Recognizer recognizer;
  private final Set<String> said = new HashSet<>();

  public Inbox(Ingest.Folder folder, Rules rules, StageContext context) {
    this.rules = rules;
    this.context = context;
    tree = FileTree.at(folder.path(), context);
    wanted =
        folder
            .glob()
            .map(Inbox::glob)
            .<Predicate<String>>map(glob -> path -> glob.test(tree.readable(path)))
            .orElse(path -> true);
    catalog = new Catalog(tree, wanted, context.notes(), rules.definition());
    recognizer = new Recognizer(catalog, tree, rules);
  }

  /** A pattern with no slash is for the file's name, and any other for its path. */
  static Predicate<String> glob(String text) {
    GlobPattern pattern = new GlobPattern(text.replace("**/", "{*/,}"));
    return path ->
        pattern.matches(text.contains("/") ? path : path.substring(path.lastIndexOf('/') + 1));
  }

  /** Takes in a listing. A folder that is not there may be a disk that is not mounted yet. */
  void see(Optional<List<Sighting>> listing) throws IOException {
    if (listing.isEmpty()) {
      sayOnce("there is no folder " + tree.shown(""));
    }
    catalog.seeAll(listing.orElse(List.of()));
  }

  void sayOnce(String message) {
    if (said.size() < 100 && said.add(message)) {
      context.say(Terminal.harmless(message));
    }
  }

  /** Files that have not changed since this time are taken as finished. */
  long closedSince() {
    return context.draining() ? Long.MAX_VALUE : System.currentTimeMillis() - QUIET.toMillis();
  }

  Turn turnOf(Catalog.Entry entry) throws IOException {
    Sighting seen = entry.seen;
    boolean followed =
        entry.known != null
            || catalog.departed.lendsNameTo(seen.path())
            || (seen.inode().isEmpty()
                ? !catalog.departed.isEmpty()
                : catalog.departed.withInode(seen.inode()).isPresent());
    if (!followed && !wanted.test(seen.path())) {
      catalog.queue.remove(entry);
      return new Turn.Pass();
    }
    try (Content content = new Content(tree, seen, rules)) {
      Optional<Sighting> now = tree.find(seen.path()).filter(found -> found.follows(seen));
      if (now.isEmpty()
          || (entry.known != null && !content.bears(entry.known.stamp(), seen.size()))) {
        return new Turn.Changed();
      }
      if (entry.known == null && !recognize(entry, content)) {
        return new Turn.Hold();
      }
      if (entry.known == null || !catalog.queue.contains(entry)) {
        return new Turn.Pass();
      }
      boolean closed =
          context.draining() || (now.get().equals(seen) && entry.quietSince <= closedSince());
      return new Turn.Ready(afresh(entry.known, content), closed);
    } catch (AccessDeniedException e) {
      if (context.draining()) {
        throw e;
      }
      sayOnce("waiting for permission to read " + tree.shown(seen.path()));
      return new Turn.Pass();
    } catch (IOException | UncheckedIOException e) {
      if (Content.hasChanged(e)) {
        return new Turn.Changed();
      }
      throw e;
    }
  }

  /** A file of which nothing was read is begun in today's encoding. */
  private Known afresh(Known file, Content content) throws IOException {
    String charset = Content.charsetFor(rules);
    if (file.read().length() > 0 || file.stamp().charset().equals(charset)) {
      return file.in(Known.State.MORE);
    }
    catalog.heads.remove(file);
    Stamp stamp = content.stamp(charset);
    return file.as(file.seen(), stamp, extent(content, stamp));
  }

  /** Finds out which file the entry is, unless it is too early to tell. */
  private boolean recognize(Catalog.Entry entry, Content content) throws IOException {
    Stamp stamp = content.stamp(Content.charsetFor(rules));
    long now = System.currentTimeMillis();
    boolean quiet = context.draining() || entry.quietSince <= now - SETTLING.toMillis();
    if (!quiet && (stamp.packing() != Packing.PLAIN || rules.format() == Ingest.Format.PARQUET)) {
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
      catalog.departed.remove(old);
      catalog.store(old.as(entry.seen, own, extent(content, own)));
    } else if (!wanted.test(entry.seen.path())) {
      catalog.queue.remove(entry);
    } else if (!quiet
        && entry.strangeSince > now - LONGEST_SETTLING.toMillis()
        && !(catalog.heads.alike(head).isEmpty() && catalog.departed.alike(head).isEmpty())) {
      // It may be a log's copy, whose original is about to be emptied, or a file being saved again.
      return false;
    } else {
      catalog.store(
          new Known(
              catalog.newId(),
              entry.seen,
              stamp,
              extent(content, stamp),
              Mark.NONE,
              0,
              Known.State.MORE,
              null,
              0));
    }
    return true;
  }

  private long extent(Content content, Stamp stamp) throws IOException {
    if (!stamp.seekable()) {
      return -1;
    }
    return rules.format() == Ingest.Format.PARQUET
        ? ParquetFile.rows(content)
        : content.seen().size();
  }

  /**
   * Gives up looking for departed files, unless some changed file is not recognised yet.
   *
   * @return those that had more to read
   */
  List<Known> closeSearch() {
    List<Known> sought = catalog.departed.sought();
    if (sought.isEmpty() || catalog.queue.stream().anyMatch(entry -> entry.known == null)) {
      return List.of();
    }
    for (Known file : sought) {
      if (file.read().length() == 0) {
        catalog.forget(file);
      } else if (!file.halfRead()) {
        catalog.store(file.missedAt(System.currentTimeMillis()));
      }
      if (file.state() == Known.State.WAITING) {
        sayOnce(tree.shown(file.seen().path()) + " went away before its last record was finished");
      }
    }
    return sought.stream().filter(Known::halfRead).toList();
  }

  /** Lists the folder, and recognises all that might be a departed file. */
  private void survey() {
    try {
      catalog.seeAll(tree.list().orElse(List.of()));
      for (Catalog.Entry entry : List.copyOf(catalog.queue)) {
        if (entry.known == null && !catalog.departed.sought().isEmpty()) {
          Turn unused = turnOf(entry);
        }
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  LakehopException unreadable(IOException cause) {
    String why =
        cause instanceof AccessDeniedException
            ? "no permission for " + cause.getMessage()
            : cause.toString();
    return new LakehopException(
        "cannot read the files in %s: %s".formatted(tree.shown(""), why), cause);
  }

  /** The bytes that wait in the folder. */
  public long lag() {
    survey();
    return catalog.backlog();
  }

  /** Gives up the files that went away before they were read to their end. */
  public Reset reset() {
    Optional<dev.lakehop.streaming.ledger.Entry.Plan> open = context.ledger().openPlan();
    if (open.isPresent()) {
      return LostFiles.inOpenBatch(
          Json.read(open.get().range(), FileRange.class), new Locator(tree, rules, ""), context);
    }
    survey();
    return LostFiles.halfRead(catalog, tree);
  }
}
