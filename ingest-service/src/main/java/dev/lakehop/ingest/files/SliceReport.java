package dev.lakehop.ingest.files;

import dev.lakehop.ingest.framing.Mark;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a task found in a slice.
 *
 * @param passed the stretch that it really read
 * @param remark something that the user should know, or empty
 */
record SliceReport(
    Mark passed,
    long doneBytes,
    Known.State state,
    Known.@Nullable Refusal refusal,
    String remark) {
  /** The reports of one task, for the slices that it came to. */
  record All(List<SliceReport> slices) {}
}
