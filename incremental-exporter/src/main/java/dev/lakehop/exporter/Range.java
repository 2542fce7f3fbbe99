package dev.lakehop.exporter;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One batch of a step: some shares as they are, or some parts of one share that is shuffled.
 *
 * @param step null if the batch only replays dead letters
 * @param first with {@code last}, the names of the shares
 * @param parts how many the shuffle has, or 0 if there is none
 * @param tasks how many the batch has
 * @param places the task of each share; null if they are dealt in turn
 * @param ends whether it is the step's last batch
 */
record Range(
    @Nullable Step step,
    String first,
    String last,
    int parts,
    int fromPart,
    int tasks,
    @Nullable List<Integer> places,
    boolean ends) {
  static final Range NONE = new Range(null, "", "", 0, 0, 0, null, false);

  /** Stands for the last batch of a step that has had none. */
  static Range before(Step step) {
    return new Range(step, "", "", 0, 0, 0, null, false);
  }

  /** Whether the next batch takes further parts of the same shuffle. */
  boolean leavesParts() {
    return parts > 0 && fromPart + tasks < parts;
  }
}
