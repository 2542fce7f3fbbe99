package dev.lakehop.ingest.files;

import java.util.List;
import java.util.stream.Stream;

/**
 * A batch of files: the slices that each task reads, in order.
 *
 * @param mostRecords where a task stops, even if its slices go on
 */
record FileRange(List<List<Slice>> pieces, long mostRecords) {
  Stream<Slice> slices() {
    return pieces.stream().flatMap(List::stream);
  }
}
