package dev.lakehop.ingest.files;

import static java.util.Objects.requireNonNull;

import dev.lakehop.ingest.tree.FileTree;
import dev.lakehop.ingest.tree.Sighting;
import dev.lakehop.streaming.ledger.Notes;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which files are in the folder, what is known of each, and which of them have work. */
final class Catalog {
  private static final String NOTE = "file/";

  /** How long a file is remembered once it is gone, in case it comes back. */
  private static final Duration MEMORY = Duration.ofDays(7);

  /** How long a file must be quiet before its last record needs no end. */
  static final Duration QUIET = Duration.ofMinutes(1);

  /** How much of that the stage must see for itself, of a file that was there before it started. */
  private static final Duration WITNESSED = Duration.ofSeconds(3);

  /** A file as it was last listed. A change makes a new entry. */
  static final class Entry {
    final Sighting seen;

    /** Since when a file has stood at this path with no one knowing which it is. */
    final long strangeSince;

    /** Since when it has not changed, by this machine's clock. */
    final long quietSince;

    /** Its place in the order: about when its first unread bytes were written. */
    final long due;

    /** Null until it is recognised. */
    @Nullable Known known;

    Entry(Sighting seen, long strangeSince, long quietSince, long due) {
      this.seen = seen;
      this.strangeSince = strangeSince;
      this.quietSince = quietSince;
      this.due = due;
    }

    /** Whether all that it has to read was written after the other file's last change. */
    boolean comesAfter(Sighting other) {
      return due != other.modified()
          ? due > other.modified()
          : seen.path().compareTo(other.path()) > 0;
    }
  }

  private static final Comparator<Entry> BY_NAME = Comparator.comparing(entry -> entry.seen.path());

  final Departed departed = new Departed();
  final HeadIndex heads = new HeadIndex();

  /** The files that are strange or have more to read: oldest first, then by name. */
  final NavigableSet<Entry> queue =
      new TreeSet<>(Comparator.<Entry>comparingLong(entry -> entry.due).thenComparing(BY_NAME));

  private final NavigableSet<Entry> waiting =
      new TreeSet<>(
          Comparator.<Entry>comparingLong(entry -> entry.quietSince).thenComparing(BY_NAME));
  private final Map<String, Entry> byPath = new HashMap<>();
  private final Map<String, Entry> byInode = new HashMap<>();
  private final FileTree tree;
  private final Predicate<String> wanted;
  private final Notes notes;
  private final String definition;
  private long lastId;
  private boolean listed;

  /** {@code wanted} says whether a new file at a path is to be read. */
  Catalog(FileTree tree, Predicate<String> wanted, Notes notes, String definition) {
    this.tree = tree;
    this.wanted = wanted;
    this.notes = notes;
    this.definition = definition;
    notes.all(NOTE, Known.class).values().stream()
        .sorted(Comparator.comparingLong(file -> file.seen().modified()))
        .forEach(this::load);
  }

  private void load(Known file) {
    lastId = Math.max(lastId, file.id());
    if (file.goneAt() != 0) {
      departed.add(file);
      return;
    }
    drop(file.seen().path());
    attach(enter(file.seen(), 0, file.seen().modified()), file);
  }

  long newId() {
    return ++lastId;
  }

  Optional<Entry> at(String path) {
    return Optional.ofNullable(byPath.get(path));
  }

  Optional<Entry> withInode(String inode) {
    return Optional.ofNullable(byInode.get(inode));
  }

  Stream<Known> present() {
    return byPath.values().stream().map(entry -> entry.known).filter(Objects::nonNull);
  }

  /** Takes in a listing of the whole folder. */
  void seeAll(List<Sighting> listing) throws IOException {
    Set<String> gone = new HashSet<>(byPath.keySet());
    listing.forEach(file -> gone.remove(file.path()));
    gone.forEach(this::drop);
    for (Sighting file : listing) {
      see(file);
    }
    for (Known file : departed.goneBefore(System.currentTimeMillis() - MEMORY.toMillis())) {
      forget(file);
    }
    listed = true;
  }

  /** Looks at one path again. */
  void look(String path) throws IOException {
    Optional<Sighting> now = tree.find(path);
    if (now.isPresent()) {
      see(now.get());
    } else {
      drop(path);
    }
  }

  private void see(Sighting file) throws IOException {
    Entry old = byPath.get(file.path());
    if (old != null && old.seen.equals(file)) {
      return;
    }
    long due = old != null && file.follows(old.seen) ? dueAfter(old, file) : file.modified();
    drop(file.path());
    if (!isAlias(file)) {
      enter(
          file,
          old != null && old.known == null ? old.strangeSince : System.currentTimeMillis(),
          due);
    }
  }

  /** Bytes that were there to be read keep their place in the order when the file grows. */
  private long dueAfter(Entry old, Sighting grown) {
    if (waiting.contains(old)) {
      return old.seen.modified();
    }
    return old.known != null && queue.contains(old) ? old.due : grown.modified();
  }

  /** Whether it is a second name of a file: a link, or a rename in the middle of a listing. */
  private boolean isAlias(Sighting file) throws IOException {
    Entry twin = byInode.get(file.inode());
    if (twin == null || (twin.known == null && !wanted.test(twin.seen.path()))) {
      return false;
    }
    look(twin.seen.path());
    return byInode.containsKey(file.inode());
  }

  /**
   * A file's time may come from another clock, or have been set, so it says little of its quiet.
   */
  private long quietSince(Sighting file) {
    long now = System.currentTimeMillis();
    long earliest = listed ? now : now - QUIET.minus(WITNESSED).toMillis();
    return Math.max(earliest, Math.min(file.modified() / 1000, now));
  }

  private Entry enter(Sighting file, long strangeSince, long due) {
    Entry entry = new Entry(file, strangeSince, quietSince(file), due);
    byPath.put(file.path(), entry);
    if (!file.inode().isEmpty()) {
      byInode.put(file.inode(), entry);
    }
    if (file.size() > 0) {
      queue.add(entry);
    }
    return entry;
  }

  /** Whatever stood at the path is no longer there as it was. */
  void drop(String path) {
    Entry entry = byPath.remove(path);
    if (entry != null) {
      byInode.remove(entry.seen.inode(), entry);
      queue.remove(entry);
      waiting.remove(entry);
      if (entry.known != null) {
        heads.remove(entry.known);
        departed.add(entry.known);
      }
    }
  }

  /** Stores what is known of a file, which is at the path that it names unless it has departed. */
  void store(Known file) {
    lastId = Math.max(lastId, file.id());
    notes.put(NOTE + file.id(), file);
    Entry entry = byPath.get(file.seen().path());
    if (file.goneAt() == 0 && entry != null && entry.seen.equals(file.seen())) {
      attach(entry, file);
    } else {
      departed.add(file);
    }
  }

  private void attach(Entry entry, Known file) {
    boolean retried =
        file.state() == Known.State.REFUSED
            && (file.refusal() == null || !file.refusal().definition().equals(definition));
    entry.known = file;
    heads.add(file);
    queue.remove(entry);
    waiting.remove(entry);
    if (file.state() == Known.State.WAITING) {
      waiting.add(entry);
    } else if (file.state() == Known.State.MORE || retried) {
      queue.add(entry);
    }
  }

  void forget(Known file) {
    departed.remove(file.id());
    notes.remove(NOTE + file.id());
  }

  /** Forgets the files that are not begun and no longer wanted, as after a change of the glob. */
  void forgetUnwanted() {
    for (Known file : present().toList()) {
      if (file.read().length() == 0 && !wanted.test(file.seen().path())) {
        drop(file.seen().path());
        forget(file);
      }
    }
  }

  /** The first in order of the files whose last record waits. */
  Optional<Sighting> firstWaiting() {
    return waiting.stream()
        .map(entry -> entry.seen)
        .min(Comparator.comparingLong(Sighting::modified).thenComparing(Sighting::path));
  }

  /** Queues the unfinished files that have been quiet since this time. */
  void stopWaiting(long quietSince) {
    while (!waiting.isEmpty() && waiting.first().quietSince <= quietSince) {
      queue.add(requireNonNull(waiting.pollFirst()));
    }
  }

  /** About how many bytes are still to be read. */
  long backlog() {
    long bytes = 0;
    for (Set<Entry> entries : List.of(queue, waiting)) {
      for (Entry entry : entries) {
        Known file =
            entry.known != null
                ? entry.known
                : departed
                    .withInode(entry.seen.inode())
                    .filter(old -> entry.seen.follows(old.seen()))
                    .orElse(null);
        if (file != null || wanted.test(entry.seen.path())) {
          bytes += entry.seen.size() - (file == null ? 0 : file.doneBytes());
        }
      }
    }
    return bytes;
  }
}
