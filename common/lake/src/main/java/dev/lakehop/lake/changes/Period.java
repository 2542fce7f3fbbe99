package dev.lakehop.lake.changes;

import dev.lakehop.lake.timeline.Commit;
import dev.lakehop.lake.timeline.Timeline;
import dev.lakehop.lake.timeline.Version;
import dev.lakehop.pipeline.TimeBound;
import dev.lakehop.pipeline.UsageException;
import java.util.List;
import java.util.Optional;

/**
 * The commits that completed in (since, until], and the states of the table round them.
 *
 * @param commits in order of completion
 */
public record Period(Version from, List<Commit> commits, Version to) {
  /** With no {@code since}, it starts at the oldest commit that is not archived. */
  public static Period of(Timeline timeline, Optional<TimeBound> since, Optional<TimeBound> until) {
    if (since.isPresent()
        && until.isPresent()
        && timeline.clock().digits(since.get()).compareTo(timeline.clock().digits(until.get()))
            > 0) {
      throw new UsageException(
          "the period begins (%s) after it ends (%s)"
              .formatted(
                  timeline.clock().digits(since.get()), timeline.clock().digits(until.get())));
    }
    Version to = until.map(timeline::at).orElseGet(timeline::latest);
    Version from = since.map(timeline::at).orElseGet(timeline::start);
    return new Period(
        from,
        timeline.after(from, Integer.MAX_VALUE).stream()
            .filter(commit -> to.holds(commit.instant()))
            .toList(),
        to);
  }
}
