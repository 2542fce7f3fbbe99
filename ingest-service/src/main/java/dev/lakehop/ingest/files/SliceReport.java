package dev.lakehop.ingest.files;

import dev.lakehop.streaming.framing.Mark;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a task found in a slice.
 *
 * @param passed the stretch that it really read
 * @param header the names of the last CSV header that it passed, if any differed from the one
 *     before
 * @param remark something that the user should know, or empty
 */
record SliceReport(
    Mark passed,
    long doneBytes,
    Known.State state,
    Known.@Nullable Refusal refusal,
    @Nullable List<String> header,
    String remark) {
  /** The reports of one task, for the slices that it came to. */
  record All(List<SliceReport> slices) {}
}
