package dev.lakehop.exporter;

import dev.lakehop.lake.read.HudiTable;
import dev.lakehop.lake.timeline.Commit;
import dev.lakehop.lake.timeline.Version;
import java.util.List;
import java.util.Optional;

/** What a feed still lacks of its table. */
final class Backlog {
  private Backlog() {}

  /** In rows, as the commits count them. */
  static long of(HudiTable table, Position position) {
    Range unfinished = position.unfinished();
    Step step = unfinished == null ? null : unfinished.step();
    return step == null || step.kind() == Step.Kind.CHANGES
        ? rows(table.timeline().after(position.version(), Integer.MAX_VALUE))
        : Math.max(1, ofAll(table));
  }

  static long ofAll(HudiTable table) {
    return table
        .timeline()
        .last()
        .flatMap(Commit::own)
        .map(own -> own.rows())
        .orElseGet(() -> rows(table.timeline().commits()));
  }

  /** A commit that drops partitions counts no rows, but is work all the same. */
  static long rows(List<Commit> commits) {
    return commits.stream()
        .filter(Commit::changesData)
        .mapToLong(commit -> Math.max(1, commit.changes()))
        .sum();
  }

  /** The commits that it lacks, for a sentence. The table may be gone by now. */
  static String describe(Optional<HudiTable> table, Optional<Position> position) {
    Version version = position.map(Position::version).orElse(Version.EMPTY);
    String after =
        version.recent().isEmpty()
            ? "the table's commits"
            : "the commits after " + version.newest();
    List<String> lacking =
        table.map(found -> found.timeline().instantsAfter(version)).orElse(List.of());
    return lacking.isEmpty()
        ? after
        : lacking.size() == 1
            ? "commit " + lacking.get(0)
            : "commits %s to %s".formatted(lacking.get(0), lacking.getLast());
  }
}
