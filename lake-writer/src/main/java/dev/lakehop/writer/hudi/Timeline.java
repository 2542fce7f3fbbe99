package dev.lakehop.writer.hudi;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.writer.files.Io;
import dev.lakehop.writer.publish.Publication;
import dev.lakehop.writer.publish.TableFolder;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hudi.avro.model.HoodieCleanMetadata;
import org.apache.hudi.avro.model.HoodieCleanerPlan;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieInstant.State;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.versioning.v2.CommitMetadataSerDeV2;
import org.apache.hudi.common.table.timeline.versioning.v2.InstantFileNameGeneratorV2;
import org.apache.hudi.common.table.timeline.versioning.v2.InstantGeneratorV2;
import org.jspecify.annotations.Nullable;

/** Adds instants to a table's timeline as parts of publications, and notices those of others. */
final class Timeline {
  static final String FOLDER = ".hoodie/timeline";
  private static final Pattern COMMIT = Pattern.compile("(\\d+)_\\d+\\.(delta|replace)?commit");

  private final TableFolder folder;
  private final Clock clock = new Clock();
  private final NavigableSet<String> own = new TreeSet<>();
  private @Nullable HoodieInstant last;

  Timeline(TableFolder folder) {
    this.folder = folder;
  }

  Clock clock() {
    return clock;
  }

  /** Takes up the timeline of an existing table. */
  void resume(History history) {
    history.stranger().ifPresent(instant -> refuse(instant.requestedTime()));
    history.table().getActiveTimeline().getInstants().forEach(i -> clock.pass(i.requestedTime()));
    History.completed(history.table()).getInstantsOrderedByCompletionTime().forEach(this::note);
  }

  private void note(HoodieInstant commit) {
    own.add(commit.requestedTime());
    clock.pass(commit.getCompletionTime());
    last = commit;
  }

  /** The completion time of the latest commit. */
  String lastCompleted() {
    return last == null ? "" : last.getCompletionTime();
  }

  /** A commit on top of an earlier state would claim offsets whose rows the table lacks. */
  private void requireLast() {
    if (last != null && !folder.exists(path(last))) {
      throw folder.notAsLeft();
    }
  }

  /** How many commits were not archived, when last looked. */
  int activeCommits() {
    return own.size();
  }

  /** Stops the stage if another program has committed: its index would not know those rows. */
  void requireOnlyOwn() {
    requireLast();
    List<String> commits =
        folder.list(FOLDER).stream()
            .map(COMMIT::matcher)
            .filter(Matcher::matches)
            .map(name -> name.group(1))
            .toList();
    commits.stream().filter(instant -> !own.contains(instant)).forEach(this::refuse);
    own.retainAll(Set.copyOf(commits));
  }

  private void refuse(String instant) {
    throw new LakehopException(
        ("another program made the commit %s in the table %s. Roll it back with Hudi, or mirror"
                + " the table to a new path")
            .formatted(instant, folder.location()));
  }

  /** Begins an instant. A compaction has a plan, and a commit has none. */
  void begin(Publication publication, String action, String instant, @Nullable Object plan) {
    requireLast();
    open(publication, action, instant, plan);
  }

  void complete(
      Publication publication, String action, String instant, HoodieCommitMetadata commit) {
    note(close(publication, action, instant, commit));
  }

  /** Adds a whole cleaning. That is no commit, so any thread may ask. */
  void addCleaning(Publication publication, HoodieCleanerPlan plan, HoodieCleanMetadata outcome) {
    open(publication, HoodieTimeline.CLEAN_ACTION, outcome.getStartCleanTime(), plan);
    close(publication, HoodieTimeline.CLEAN_ACTION, outcome.getStartCleanTime(), outcome);
  }

  private static void open(
      Publication publication, String action, String instant, @Nullable Object plan) {
    add(
        publication,
        new InstantGeneratorV2().createNewInstant(State.REQUESTED, action, instant),
        plan);
    add(
        publication,
        new InstantGeneratorV2().createNewInstant(State.INFLIGHT, action, instant),
        null);
  }

  private HoodieInstant close(
      Publication publication, String action, String instant, Object outcome) {
    HoodieInstant completed =
        new InstantGeneratorV2().createNewInstant(State.COMPLETED, action, instant, clock.next());
    add(publication, completed, outcome);
    return completed;
  }

  private static void add(
      Publication publication, HoodieInstant instant, @Nullable Object content) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    if (content != null) {
      Io.run(
          () -> new CommitMetadataSerDeV2().getInstantWriter(content).get().writeToStream(bytes));
    }
    publication.addRecord(path(instant), bytes.toByteArray());
  }

  static String path(HoodieInstant instant) {
    return FOLDER + "/" + new InstantFileNameGeneratorV2().getFileName(instant);
  }
}
