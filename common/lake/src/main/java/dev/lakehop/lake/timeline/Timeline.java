package dev.lakehop.lake.timeline;

import dev.lakehop.lake.table.OwnCommit;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.pipeline.TimeBound;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.TimelineUtils;
import org.apache.hudi.common.table.timeline.versioning.v1.BaseTimelineV1;
import org.apache.hudi.exception.HoodieIOException;

/**
 * A table's commits, as of the last {@link #refresh}. Archived ones are read only when a question
 * reaches back to them.
 */
public final class Timeline {
  /** How many commits a {@link Version} names one by one, to notice a restore or a late arrival. */
  private static final int RECENT = 16;

  /** Hudi's archive is ordered by start, and this is how long a commit is taken to last at most. */
  private static final Duration LONGEST_COMMIT = Duration.ofDays(1);

  private static final Set<String> COMMITS =
      Set.of(
          HoodieTimeline.COMMIT_ACTION,
          HoodieTimeline.DELTA_COMMIT_ACTION,
          HoodieTimeline.REPLACE_COMMIT_ACTION);

  /**
   * A completed commit.
   *
   * @param place what it is ordered by: its completion. In Hudi 0.x that is only a file's time,
   *     which a copy changes, but there commits that share a file group never overlap.
   */
  private record Done(HoodieInstant instant, String completed, String place, HoodieTimeline in) {}

  private final TreeMap<String, Done> done = new TreeMap<>();
  private final Set<String> pending = new HashSet<>();
  private final Map<String, Commit> read = new HashMap<>();
  private final Lister lister = new Lister();
  private HoodieTableMetaClient client;
  private TimelineClock clock;
  private List<HoodieInstant> listed = List.of();
  private String knownFrom = "";
  private String searchedFrom = "";

  public Timeline(HoodieTableMetaClient client) {
    this.client = client;
    clock = clockOf(client);
    take(client.getActiveTimeline());
  }

  public HoodieTableMetaClient client() {
    return client;
  }

  public TimelineClock clock() {
    return clock;
  }

  /** Lists the timeline again, and tells whether it has changed. */
  public boolean refresh() {
    HoodieTimeline now = lister.list(client);
    if (now.getInstants().equals(listed)) {
      return false;
    }
    if (!OwnCommit.isOwn(client)) {
      // Another program may upgrade its table, or make it anew.
      client = HoodieTableMetaClient.reload(client);
      clock = clockOf(client);
    }
    take(now);
    return true;
  }

  /** A listing taken while files come and go can have holes, so a second one must bear it out. */
  private void take(HoodieTimeline first) {
    Set<HoodieInstant> seen = completed(first);
    HoodieTimeline active = lister.list(client);
    for (Set<HoodieInstant> again = completed(active); !again.equals(seen); ) {
      seen = again;
      active = lister.list(client);
      again = completed(active);
    }
    listed = active.getInstants();
    done.clear();
    pending.clear();
    add(active);
    Set<String> savepoints = new HashSet<>();
    active
        .filter(i -> i.getAction().equals(HoodieTimeline.SAVEPOINT_ACTION))
        .getInstants()
        .forEach(savepoint -> savepoints.add(savepoint.requestedTime()));
    List<String> writes =
        active.getWriteTimeline().getInstantsAsStream().map(HoodieInstant::requestedTime).toList();
    writes.stream().filter(instant -> !done.containsKey(instant)).forEach(pending::add);
    // A savepoint stays on the timeline while the commits after it are archived.
    knownFrom =
        Stream.concat(writes.stream().filter(i -> !savepoints.contains(i)), writes.stream())
            .findFirst()
            .orElse("");
    searchedFrom = knownFrom;
    read.keySet().retainAll(done.keySet());
  }

  private static Set<HoodieInstant> completed(HoodieTimeline timeline) {
    return timeline
        .getInstantsAsStream()
        .filter(instant -> instant.isCompleted() && COMMITS.contains(instant.getAction()))
        .collect(Collectors.toSet());
  }

  private void add(HoodieTimeline part) {
    for (HoodieInstant instant : completed(part)) {
      boolean legacy = instant.isLegacy() || part instanceof BaseTimelineV1;
      String completed = instant.getCompletionTime();
      if (completed == null || completed.isEmpty()) {
        completed = instant.requestedTime();
      } else if (legacy) {
        // Hudi 0.x has only the time of the commit's file, and spells it in this JVM's zone.
        completed =
            clock.digits(TimeBound.of(TimeBound.parse(completed).in(ZoneId.systemDefault())));
      }
      done.putIfAbsent(
          instant.requestedTime(),
          new Done(instant, completed, legacy ? instant.requestedTime() : completed, part));
    }
  }

  /** Reads the archive, so that every commit that began at the instant or later is known. */
  public void reachBack(String instant) {
    if (instant.compareTo(searchedFrom) < 0) {
      HoodieTimeline archive = client.getArchivedTimeline(instant.isEmpty() ? "0" : instant, false);
      add(archive);
      searchedFrom = instant;
      knownFrom =
          Stream.concat(
                  completed(archive).stream().map(HoodieInstant::requestedTime),
                  Stream.of(knownFrom))
              .min(Comparator.naturalOrder())
              .orElseThrow();
    }
  }

  /** The known commits, in order of completion. */
  public List<Commit> commits() {
    return commits(instant -> true, Integer.MAX_VALUE);
  }

  private List<Commit> commits(Predicate<String> chosen, int most) {
    return done.values().stream()
        .filter(commit -> chosen.test(commit.instant().requestedTime()))
        .sorted(Comparator.comparing(Done::place))
        .limit(most)
        .map(commit -> commit(commit.instant().requestedTime()))
        .toList();
  }

  /** The instants of the known commits that the version lacks, in order. This reads no file. */
  public List<String> instantsAfter(Version version) {
    return done.keySet().stream().filter(instant -> !version.holds(instant)).toList();
  }

  /** The commit that completed last. */
  public Optional<Commit> last() {
    return done.descendingMap().values().stream()
        .max(Comparator.comparing(Done::place))
        .map(commit -> commit(commit.instant().requestedTime()));
  }

  public Commit commit(String instant) {
    if (!done.containsKey(instant)) {
      reachBack(instant);
    }
    Done commit = done.get(instant);
    if (commit == null) {
      throw vanished(instant);
    }
    return read.computeIfAbsent(instant, key -> load(commit));
  }

  private Commit load(Done commit) {
    String instant = commit.instant().requestedTime();
    try {
      return Commit.of(instant, commit.completed(), metadata(commit));
    } catch (IOException e) {
      throw new LakehopException(
          "cannot read commit %s of %s: %s"
              .formatted(instant, client.getBasePath(), e.getMessage()),
          e);
    }
  }

  private HoodieCommitMetadata metadata(Done commit) throws IOException {
    try {
      return TimelineUtils.getCommitMetadata(commit.instant(), commit.in());
    } catch (IOException | HoodieIOException e) {
      // It may have been archived since the listing.
      HoodieTimeline archive = client.getArchivedTimeline(commit.instant().requestedTime(), false);
      if (!completed(archive).contains(commit.instant())) {
        throw e;
      }
      return TimelineUtils.getCommitMetadata(commit.instant(), archive);
    }
  }

  /** Whether the instant is that of a commit that completed. */
  boolean isCommitted(String instant) {
    return done.containsKey(instant) || (isArchived(instant) && !pending.contains(instant));
  }

  /** Whether the instant is older than all that is known. */
  boolean isArchived(String instant) {
    return mayHaveArchivedFrom(instant) && !done.containsKey(instant);
  }

  /** Whether commits that are not known may have begun at the instant or later. */
  boolean mayHaveArchivedFrom(String instant) {
    return instant.compareTo(knownFrom) < 0;
  }

  /** The state before the oldest known commit. */
  public Version start() {
    return Version.before(
        Stream.concat(done.tailMap(knownFrom).keySet().stream(), pending.stream())
            .min(Comparator.naturalOrder())
            .orElse(knownFrom));
  }

  public Version latest() {
    return advance(start(), List.copyOf(done.keySet()));
  }

  /** The state with every commit that had completed by then. */
  public Version at(TimeBound time) {
    String digits = clock.digits(time);
    reachBack(clock.digits(TimeBound.of(time.in(clock.zone()).minus(LONGEST_COMMIT))));
    return advance(
        start(),
        done.values().stream()
            .filter(commit -> commit.completed().compareTo(digits) <= 0)
            .map(commit -> commit.instant().requestedTime())
            .toList());
  }

  /** The version with these commits too, in a form that stays small. */
  public Version advance(Version version, List<String> instants) {
    Version more = version.with(instants);
    NavigableSet<String> recent = new TreeSet<>(more.recent());
    String floor = more.floor();
    while (recent.size() > RECENT) {
      recent.pollFirst();
      floor = recent.first();
    }
    NavigableSet<String> skipped = new TreeSet<>();
    Stream.of(more.skipped(), done.subMap(more.floor(), floor).keySet(), pending)
        .flatMap(Set::stream)
        .filter(instant -> done.containsKey(instant) || pending.contains(instant))
        .filter(instant -> !more.holds(instant))
        .forEach(skipped::add);
    return new Version(floor, new TreeSet<>(skipped.headSet(floor)), recent);
  }

  /** The first commits that the version lacks, in order of completion. */
  public List<Commit> after(Version version, int most) {
    requireCommits(version);
    return commits(instant -> !version.holds(instant), most);
  }

  /**
   * Makes every commit after the version known.
   *
   * @throws HistoryGone unless this is still the table that the version is a state of
   */
  public void requireCommits(Version version) {
    version.skipped().forEach(this::reachBack);
    reachBack(version.newest());
    for (String instant : version.recent().descendingSet()) {
      if (instant.equals(version.newest()) ? !done.containsKey(instant) : !isCommitted(instant)) {
        throw vanished(instant);
      }
    }
  }

  private static HistoryGone vanished(String instant) {
    return new HistoryGone(
        "commit %s is no longer on the timeline: the table was restored or made anew"
            .formatted(instant));
  }

  private static TimelineClock clockOf(HoodieTableMetaClient table) {
    try {
      return TimelineClock.of(table);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
