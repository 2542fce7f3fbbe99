package dev.lakehop.ingest.spool;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** The frames that one task reads. */
sealed interface Stretch extends Iterable<Frame>, Serializable {
  /** Read from the spool, which only the driver's machine can do. */
  record OnDisk(String folder, long from, long to, List<Gap> forgiven, String stage)
      implements Stretch {
    @Override
    public Iterator<Frame> iterator() {
      Segments segments = new Segments(Path.of(folder));
      return new AbstractIterator<>() {
        private @Nullable Scan scan;

        @Override
        protected Frame computeNext() {
          try {
            if (scan == null) {
              scan = open(segments);
            }
            Frame frame = scan.next();
            Gap gap = scan.gap();
            if (gap != null && !gap.within(forgiven)) {
              throw Recovery.lost(Recovery.describe(List.of(gap), segments), stage);
            }
            if (frame != null) {
              return frame;
            }
            scan.close();
            return endOfData();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }
      };
    }

    private Scan open(Segments segments) throws IOException {
      Scan scan = new Scan(segments, from, to);
      if (TaskContext.get() != null) {
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> scan.close());
      }
      return scan;
    }
  }

  /** Sent along with the task, to an executor that has no shared disk. */
  record Carried(List<Frame> frames) implements Stretch {
    static Carried of(Stretch stretch) {
      return new Carried(Lists.newArrayList(stretch));
    }

    @Override
    public Iterator<Frame> iterator() {
      return frames.iterator();
    }
  }
}
