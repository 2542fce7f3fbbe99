package dev.lakehop.aggregate.probe;

import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.stage.Failures;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Runs one row through all that a query does to rows one by one, up to its grouping, and changes no
 * state. That tells whether the row makes the query throw, and whether it is late.
 *
 * @param everyRow whether a failure would not make Spark try every task that read the row again, as
 *     when such work follows a shuffle or the topic is read twice
 */
public record RowProbe(List<Step> ends, boolean everyRow) implements Serializable {
  /** Compiles the steps, in a task. */
  public Session open(long watermarkMicros) {
    Tally tally = new Tally(watermarkMicros);
    return new Session(ends.stream().map(step -> step.open(tally)).toList(), tally);
  }

  /** One task's use of the probe. */
  public static final class Session {
    private final List<Step.Rows> ends;
    private final Tally tally;

    private Session(List<Step.Rows> ends, Tally tally) {
      this.ends = ends;
      this.tally = tally;
    }

    /**
     * Whether the row reaches state, and all of that state is closed.
     *
     * @throws BadRecord if the query throws on the row
     */
    public boolean isLate(InternalRow row) {
      tally.clear();
      try {
        for (Step.Rows end : ends) {
          end.from(row, ignored -> {});
        }
      } catch (Exception e) {
        throw new BadRecord(Reason.QUERY, "the query fails on it: " + Failures.describe(e));
      }
      return tally.allClosed();
    }
  }
}
