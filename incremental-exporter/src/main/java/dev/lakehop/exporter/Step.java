package dev.lakehop.exporter;

import dev.lakehop.lake.timeline.Commit;
import dev.lakehop.lake.timeline.Timeline;
import dev.lakehop.lake.timeline.Version;
import java.util.List;

/**
 * The way from one state of the feed to the next, which may take many batches.
 *
 * @param commits the instants of those that lead to {@code to}, in order of completion
 * @param completed when the last commit of {@code to} completed
 * @param feedEnds for a kind that compares, the offsets up to which the feed is compared
 */
record Step(
    Kind kind,
    Version from,
    Version to,
    List<String> commits,
    String completed,
    List<Long> feedEnds) {
  /** What a step sends. */
  enum Kind {
    /** What some commits changed. */
    CHANGES,
    /** Every row, to a feed that has none. */
    SNAPSHOT,
    /** Whatever differs between the feed and the table. */
    LEVEL,
    /** The same, for a feed that has only the rows that changed after {@code from}. */
    LEVEL_SINCE;

    boolean compares() {
      return this == LEVEL || this == LEVEL_SINCE;
    }

    /** Whether the feed has every row afterwards. */
    boolean fills() {
      return this == SNAPSHOT || this == LEVEL;
    }
  }

  static Step changes(Timeline timeline, Version from, List<Commit> commits) {
    List<String> instants = Commit.instants(commits);
    return new Step(
        Kind.CHANGES,
        from,
        timeline.advance(from, instants),
        instants,
        commits.getLast().completed(),
        List.of());
  }

  static Step snapshot(Timeline timeline) {
    Version latest = timeline.latest();
    return new Step(
        Kind.SNAPSHOT,
        latest,
        latest,
        List.of(),
        timeline.last().map(Commit::completed).orElse(""),
        List.of());
  }
}
