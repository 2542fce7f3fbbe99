package dev.lakehop.ingest.files;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The records of a file that begin from one offset up to another. Only where the file has been read
 * to is known to lie between two records; each task finds its own first.
 *
 * @param closed whether the file is taken not to grow, so that its last record needs no end
 * @param sum the {@link Forecast#sumOf sum} of what the batch is to read of the file
 */
record Slice(Known file, long from, long to, boolean closed, @Nullable Integer sum)
    implements Serializable {
  /** Stands for the end of the file. */
  static final long END = Long.MAX_VALUE;

  Slice part(long start, long end) {
    return new Slice(file, start, end, closed, sum);
  }

  /** Whether it is the first of its file in the batch. */
  boolean leads() {
    return from == file.read().length();
  }
}
