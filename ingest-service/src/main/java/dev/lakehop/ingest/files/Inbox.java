package dev.lakehop.ingest.files;

import dev.lakehop.ingest.content.Content;
import dev.lakehop.ingest.tree.FileTree;
import dev.lakehop.ingest.tree.Sighting;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.format.Rules;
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
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.fs.GlobPattern;

/** The folder as the driver sees it: which file comes next, and whether any has been lost. */
public final class Inbox {
  private static final String GLOB = "glob";

  /** How long each batch may spend on taking note of the files that later ones will read. */
  private static final Duration LOOKING_AHEAD = Duration.ofSeconds(2);

  /** What became of a look at a file in the queue. */
  sealed interface Turn {
    /**
     * It can be read now.
     *
     * @param mayHoldUp whether its last record may have to wait, and later files with it
     */
    record Ready(Known file, boolean closed, boolean mayHoldUp, Forecast forecast)
        implements Turn {}

    /** Later files may go ahead. */
    record Pass() implements Turn {}

    /** It cannot be read yet, and later files must wait. */
    record Hold() implements Turn {}

    /** It is no longer what was listed. */
    record Changed() implements Turn {}
  }

  final FileTree tree;
  final Catalog catalog;
  private final Rules rules;
  private final StageContext context;
  private final Predicate<String> wanted;
  private final Arrivals arrivals;

  /** Whether a reader of the topic can tell in which order the files were read. */
  private final boolean ordered;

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
    String glob = folder.glob().orElse("");
    if (!context.notes().get(GLOB, String.class).orElse(glob).equals(glob)) {
      catalog.forgetUnwanted();
    }
    context.notes().put(GLOB, glob);
    arrivals = new Arrivals(catalog, tree, rules, wanted, context.draining());
    ordered =
        rules.shape().keyed()
            || context
                .stage()
                .outputTopic()
                .map(context.pipeline().topics()::get)
                .filter(topic -> topic.partitions().equals(OptionalInt.of(1)))
                .isPresent();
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
  private long closedSince() {
    return context.draining()
        ? Long.MAX_VALUE
        : System.currentTimeMillis() - Catalog.QUIET.toMillis();
  }

  /** JSON that is not whole never becomes a row by waiting, so nothing need wait with it. */
  private boolean lastRecordHoldsUp() {
    return ordered && (rules.format() == Ingest.Format.CSV || rules.format() == Ingest.Format.TEXT);
  }

  /** Queues the unfinished files that have been quiet for long enough. */
  void stopWaiting() {
    catalog.stopWaiting(closedSince());
  }

  Turn turnOf(Catalog.Entry entry) throws IOException {
    Optional<Sighting> unfinished = lastRecordHoldsUp() ? catalog.firstWaiting() : Optional.empty();
    if (unfinished.filter(entry::comesAfter).isEmpty()) {
      return visit(entry, true);
    }
    sayOnce(
        "later files wait until the last row of %s is ended, or it has been quiet for a minute"
            .formatted(tree.shown(unfinished.orElseThrow().path())));
    return new Turn.Hold();
  }

  /** Takes note of the files that wait their turn, so that none can go away unmissed. */
  void lookAhead() throws IOException {
    long end = System.nanoTime() + LOOKING_AHEAD.toNanos();
    for (Catalog.Entry entry : strangers()) {
      if (System.nanoTime() - end > 0 || visit(entry, false) instanceof Turn.Hold) {
        return;
      }
    }
  }

  private List<Catalog.Entry> strangers() {
    return catalog.queue.stream().filter(entry -> entry.known == null).toList();
  }

  /** Recognises the file, and with {@code toRead} makes it ready. */
  private Turn visit(Catalog.Entry entry, boolean toRead) throws IOException {
    Sighting seen = entry.seen;
    if (entry.known == null && arrivals.passesOver(entry)) {
      return new Turn.Pass();
    }
    try (Content content = new Content(tree, seen, rules)) {
      Optional<Sighting> now = tree.find(seen.path()).filter(found -> found.follows(seen));
      if (now.isEmpty()
          || (entry.known != null && !content.bears(entry.known.stamp(), seen.size()))) {
        return new Turn.Changed();
      }
      if (entry.known == null && !arrivals.recognize(entry, content)) {
        return notYet(entry);
      }
      if (!toRead || entry.known == null || !catalog.queue.contains(entry)) {
        return new Turn.Pass();
      }
      boolean closed =
          context.draining() || (now.get().equals(seen) && entry.quietSince <= closedSince());
      return ready(arrivals.afresh(entry.known, content), closed, content);
    } catch (AccessDeniedException e) {
      if (context.draining()) {
        throw e;
      }
      sayOnce("waiting for permission to read " + tree.shown(seen.path()));
      return notYet(entry);
    } catch (IOException | UncheckedIOException e) {
      if (Content.hasChanged(e)) {
        return new Turn.Changed();
      }
      throw e;
    }
  }

  private Turn notYet(Catalog.Entry entry) {
    return ordered && (entry.known != null || wanted.test(entry.seen.path()))
        ? new Turn.Hold()
        : new Turn.Pass();
  }

  private Turn ready(Known file, boolean closed, Content content) {
    boolean endMatters = !closed && lastRecordHoldsUp();
    boolean framed = endMatters || context.stage().settings().maxRowsPerBatch().isPresent();
    Forecast forecast = Forecast.of(content, file, closed, rules, framed);
    return new Turn.Ready(file, closed, endMatters && !forecast.ends(), forecast);
  }

  /**
   * Gives up looking for departed files, unless some changed file is not recognised yet.
   *
   * @return those that had more to read
   */
  List<Known> closeSearch() {
    List<Known> sought = catalog.departed.sought();
    if (sought.isEmpty() || !strangers().isEmpty()) {
      return List.of();
    }
    for (Known file : sought) {
      if (file.hasUnread()) {
        continue;
      }
      if (file.read().length() == 0) {
        catalog.forget(file);
      } else {
        catalog.store(file.missedAt(System.currentTimeMillis()));
      }
    }
    return sought.stream().filter(Known::hasUnread).toList();
  }

  /** Lists the folder, and recognises all that might be a departed file. */
  private void survey() {
    try {
      catalog.seeAll(tree.list().orElse(List.of()));
      for (Catalog.Entry entry : strangers()) {
        if (!catalog.departed.sought().isEmpty()) {
          Turn _ = visit(entry, false);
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
    return LostFiles.unread(catalog, tree);
  }
}
