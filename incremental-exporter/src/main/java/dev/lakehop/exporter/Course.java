package dev.lakehop.exporter;

import dev.lakehop.lake.changes.ChangePlan;
import dev.lakehop.lake.read.HudiTable;
import dev.lakehop.lake.table.ExportCursor;
import dev.lakehop.lake.timeline.Commit;
import dev.lakehop.lake.timeline.HistoryGone;
import dev.lakehop.lake.timeline.Timeline;
import dev.lakehop.lake.timeline.Version;
import dev.lakehop.pipeline.Export;
import dev.lakehop.pipeline.Since;
import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.ledger.Notes;
import dev.lakehop.streaming.stage.StageContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Decides an exporter's next step from its position and the table's timeline. */
final class Course {
  private static final String LEVEL_NOTE = "level";
  private static final String START_NOTE = "start";
  private static final int MOST_COMMITS = 500;

  /** Where keys move between file groups, each part of a step reads all of the step's files. */
  private static final long MOST_CHANGES = 4_000_000;

  private final Export stage;
  private final StageContext context;
  private final Position.Settings settings;
  private final long limit;

  Course(Export stage, StageContext context, Position.Settings settings, long limit) {
    this.stage = stage;
    this.context = context;
    this.settings = settings;
    this.limit = Math.min(limit, MOST_CHANGES);
  }

  /** Makes the next step one that brings the feed level with the table. */
  static void requestLevel(Notes notes) {
    notes.put(LEVEL_NOTE, true);
  }

  static boolean isLevelRequested(Notes notes) {
    return notes.get(LEVEL_NOTE, Boolean.class).isPresent();
  }

  /**
   * Fixes what "latest" means as the stage starts, and makes sure that a table that the feed has
   * come from is still there.
   */
  void open(Optional<HudiTable> table) {
    Optional<Position> position = Position.in(context.notes());
    if (position.isEmpty() && stage.since() instanceof Since.Latest) {
      table.ifPresentOrElse(
          found -> startAt(found, found.timeline().latest(), found.timeline().last().isEmpty()),
          () -> Position.start(Version.EMPTY, true, settings).store(context.notes()));
    }
    boolean exported = position.filter(found -> !found.version().recent().isEmpty()).isPresent();
    if (table.isEmpty() && exported && !isLevelRequested(context.notes())) {
      throw new HistoryGone("there is no table at " + stage.table() + " any more");
    }
  }

  /** The step to go on with, or else a new one. Nothing if the feed is up to date. */
  Optional<Step> next(HudiTable table, Feed feed) {
    Notes notes = context.notes();
    boolean respelled = SentColumns.follow(notes, feed);
    Optional<Position> stored =
        Position.in(notes).map(position -> underTheseSettings(position, table, respelled));
    if (isLevelRequested(notes)) {
      notes.remove(LEVEL_NOTE);
      Step latest = Step.snapshot(table.timeline());
      return Optional.of(
          begin(
              stored.orElse(Position.start(Version.EMPTY, true, settings)),
              level(latest.to(), latest.completed())));
    }
    if (stored.isEmpty()) {
      return first(table, feed);
    }
    Range unfinished = stored.get().unfinished();
    return unfinished != null
        ? Optional.ofNullable(unfinished.step())
        : changes(table, stored.get().version());
  }

  private Position underTheseSettings(Position position, HudiTable table, boolean respelled) {
    boolean levels = stage.outputTopic().isPresent();
    if (position.settings().equals(settings) && !(levels && respelled)) {
      return position;
    }
    Range unfinished = position.unfinished();
    Step step = unfinished == null ? null : unfinished.step();
    if (levels && !isLevelRequested(context.notes())) {
      context.say(
          "its topic, settings or columns have changed, so the feed will be brought level with the table");
      Version version = position.version();
      if (!position.whole() && (step == null || !step.kind().fills())) {
        Version start = context.notes().get(START_NOTE, Version.class).orElse(version);
        step =
            new Step(
                Step.Kind.LEVEL_SINCE,
                start,
                version,
                List.of(),
                completion(table, version),
                feedEnds());
      } else if (settings.format() == Export.Format.DEBEZIUM
          && settings.topic().equals(position.settings().topic())) {
        // Levelling with the table as it is now would skip the versions that are still to be sent.
        step =
            step == null || step.kind() == Step.Kind.CHANGES
                ? level(version, completion(table, version))
                : level(step.to(), step.completed());
      } else {
        requestLevel(context.notes());
      }
    }
    Position changed = position.under(settings).within(step == null ? null : Range.before(step));
    changed.store(context.notes());
    return changed;
  }

  private Optional<Step> first(HudiTable table, Feed feed) {
    Timeline timeline = table.timeline();
    if (stage.since() instanceof Since.At at) {
      return at.time().in(timeline.clock().zone()).isAfter(Instant.now())
          ? Optional.empty()
          : changes(table, startAt(table, timeline.at(at.time()), false));
    }
    if (feed.debezium()) {
      if (isWholeHistoryThere(table, feed)) {
        return changes(table, startAt(table, timeline.start(), true));
      }
      context.say(
          "the table's early commits are archived or cleaned, so the feed starts with a snapshot");
    }
    Step snapshot = Step.snapshot(timeline);
    return Optional.of(begin(Position.start(Version.EMPTY, true, settings), snapshot));
  }

  private static boolean isWholeHistoryThere(HudiTable table, Feed feed) {
    ChangePlan plan = feed.plan(table);
    return plan.knowsAllCommits()
        && plan.canTell(table.timeline().start(), table.timeline().commits(), feed.detail());
  }

  private Version startAt(HudiTable table, Version version, boolean whole) {
    Position.start(version, whole, settings).store(context.notes());
    context.notes().put(START_NOTE, version);
    holdCleaning(completion(table, version));
    return version;
  }

  /** When the version's last commit completed, or empty if it has none. */
  private static String completion(HudiTable table, Version version) {
    return version.recent().stream()
        .map(table.timeline()::commit)
        .map(Commit::completed)
        .max(Comparator.naturalOrder())
        .orElse("");
  }

  private List<Long> feedEnds() {
    Topics topics = context.around().topics();
    return stage.outputTopic().flatMap(topics::find).map(topics::highWatermarks).orElse(List.of());
  }

  private Step level(Version version, String completed) {
    List<Long> ends = feedEnds();
    Step.Kind kind = ends.stream().allMatch(end -> end == 0) ? Step.Kind.SNAPSHOT : Step.Kind.LEVEL;
    return new Step(kind, version, version, List.of(), completed, ends);
  }

  /** A step that is not made of commits is noted before its first batch, to be taken up again. */
  private Step begin(Position position, Step step) {
    position.within(Range.before(step)).store(context.notes());
    holdCleaning(step.completed());
    return step;
  }

  private Optional<Step> changes(HudiTable table, Version from) {
    List<Commit> taken = new ArrayList<>();
    long rows = 0;
    for (Commit commit : table.timeline().after(from, MOST_COMMITS)) {
      rows += commit.changes();
      if (rows > limit && !taken.isEmpty()) {
        break;
      }
      taken.add(commit);
    }
    return taken.isEmpty()
        ? Optional.empty()
        : Optional.of(Step.changes(table.timeline(), from, taken));
  }

  /** The feed now holds all of the step. */
  void pass(Step step) {
    Position.in(context.notes()).orElseThrow().after(step).store(context.notes());
    holdCleaning(step.completed());
  }

  private void holdCleaning(String completed) {
    context.notes().put(ExportCursor.NOTE, new ExportCursor(completed));
  }
}
