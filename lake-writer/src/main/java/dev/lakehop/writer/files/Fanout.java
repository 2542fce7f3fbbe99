package dev.lakehop.writer.files;

import static java.util.Objects.requireNonNull;

import dev.lakehop.streaming.topic.TopicRange;
import dev.lakehop.writer.change.Arrivals;
import dev.lakehop.writer.change.Ints;
import dev.lakehop.writer.change.Put;
import dev.lakehop.writer.design.Head;
import java.io.IOException;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.RecordBinaryComparator;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.collection.unsafe.sort.PrefixComparators;
import org.apache.spark.util.collection.unsafe.sort.UnsafeExternalSorter;
import org.apache.spark.util.collection.unsafe.sort.UnsafeSorterIterator;

/**
 * Writes a shard's rows to their files in bounded memory, however many files there are. The largest
 * few are open at once. The rows of the others wait in Spark's sorter, which spills to disk.
 */
public final class Fanout {
  /** The target of a row that is not to be written. */
  public static final int NOWHERE = -1;

  private static final int OPEN_AT_ONCE = 8;
  private static final long ROWS_FOR_A_FILE = 100_000;

  /** One file in the making. */
  public interface Target {
    /** How many rows it will get. */
    int rows();

    void write(Put put) throws IOException;

    void finish() throws IOException;
  }

  private Fanout() {}

  /**
   * Writes the rows, and finishes every target.
   *
   * @param targetOfPut for each put of the arrivals, the place of its target
   */
  public static void write(
      Arrivals arrivals, int columns, Ints targetOfPut, List<? extends Target> targets)
      throws IOException {
    boolean[] open = new boolean[targets.size()];
    IntStream.range(0, targets.size())
        .boxed()
        .sorted(Comparator.comparingInt(i -> -targets.get(i).rows()))
        .limit(OPEN_AT_ONCE)
        .forEach(i -> open[i] = true);
    Put row = new Put(columns);
    UnsafeExternalSorter waiting = targets.size() > OPEN_AT_ONCE ? sorter() : null;
    for (int put = 0; put < targetOfPut.size(); put++) {
      arrivals.nextPut(row);
      int target = targetOfPut.get(put);
      if (target != NOWHERE && open[target]) {
        targets.get(target).write(row);
      } else if (target != NOWHERE) {
        UTF8String bytes = row.bytes();
        requireNonNull(waiting)
            .insertRecord(
                bytes.getBaseObject(),
                bytes.getBaseOffset(),
                bytes.numBytes(),
                (long) target << Integer.SIZE | put,
                false);
      }
    }
    for (int i = 0; i < open.length; i++) {
      if (open[i]) {
        targets.get(i).finish();
      }
    }
    if (waiting != null) {
      UnsafeSorterIterator sorted = waiting.getSortedIterator();
      for (int i = 0; i < open.length; i++) {
        if (!open[i]) {
          drain(sorted, row, targets.get(i));
        }
      }
      waiting.cleanupResources();
    }
  }

  /** Whether a batch's tasks each have enough rows for one file, and so need no shuffle. */
  public static boolean isNeedless(Head table, TopicRange range, int tasks) {
    return !table.columns().keyed()
        && table.layout().partitions().isEmpty()
        && range.size() >= ROWS_FOR_A_FILE * Math.min(tasks, range.from().size());
  }

  /** Writes all of a task's changes to one target as they are decoded, and counts them. */
  public static int writeAll(Iterator<InternalRow> changes, int columns, Target target)
      throws IOException {
    Put put = new Put(columns);
    int rows = 0;
    for (; changes.hasNext(); rows++) {
      put.pointTo(changes.next());
      target.write(put);
    }
    target.finish();
    return rows;
  }

  private static void drain(UnsafeSorterIterator sorted, Put row, Target target)
      throws IOException {
    for (int left = target.rows(); left > 0; left--) {
      sorted.loadNext();
      row.pointTo(sorted.getBaseObject(), sorted.getBaseOffset(), sorted.getRecordLength());
      target.write(row);
    }
    target.finish();
  }

  /** No two prefixes are equal, but without a comparator for rows the sorter would not sort. */
  private static UnsafeExternalSorter sorter() {
    TaskContext task = TaskContext.get();
    return UnsafeExternalSorter.create(
        task.taskMemoryManager(),
        SparkEnv.get().blockManager(),
        SparkEnv.get().serializerManager(),
        task,
        RecordBinaryComparator::new,
        PrefixComparators.LONG,
        4096,
        4 << 20,
        Integer.MAX_VALUE,
        true);
  }
}
