package dev.lakehop.lake.changes;

import dev.lakehop.lake.read.Pass;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.StructType;

/** Joins the halves of changes by key, so that a row that moves is one update and no delete. */
final class Pairing {
  /** What a half says, in the order in which those of one commit apply. */
  private static final int HELD = 0;

  private static final int REMOVED = 1;
  private static final int WRITTEN = 2;
  private static final int HALVES = 3;

  private Pairing() {}

  static JavaRDD<Change> join(
      SparkSession spark, JavaRDD<Change> halves, StructType columns, Detail detail, int parts) {
    JavaRDD<InternalRow> items =
        halves.mapPartitions(
            all -> {
              UnsafeProjection packed = UnsafeProjection.create(columns);
              return Pass.<Change>of(all).map(half -> item(half, packed)).inTask();
            });
    int width = columns.size();
    return ByKey.group(spark, items, parts, Integer.MAX_VALUE)
        .flatMap(group -> chosen(changes(group, width), detail).iterator());
  }

  private static InternalRow item(Change change, UnsafeProjection packed) {
    int half = change.after() == null ? REMOVED : change.before() == null ? WRITTEN : HELD;
    InternalRow row = change.after() == null ? change.before() : change.after();
    return new ByKey.Item(
            (long) change.commit() * HALVES + half,
            row == null ? null : packed.apply(row).copy().getBytes())
        .of(change.key());
  }

  private static List<Change> changes(ByKey.Group group, int width) {
    List<Change> changes = new ArrayList<>(1);
    InternalRow current = null;
    List<ByKey.Item> items = group.items();
    for (int at = 0; at < items.size(); ) {
      int commit = (int) (items.get(at).place() / HALVES);
      InternalRow removed = null;
      InternalRow written = null;
      boolean touched = false;
      for (; at < items.size() && items.get(at).place() / HALVES == commit; at++) {
        InternalRow row = items.get(at).row(width);
        long half = items.get(at).place() % HALVES;
        if (half == HELD) {
          current = row;
        } else if (half == REMOVED) {
          touched = true;
          removed = row == null ? removed : row;
        } else {
          touched = true;
          written = row;
        }
      }
      if (touched) {
        // An overwrite puts many a row back just as it was.
        if (written == null || !written.equals(removed)) {
          changes.add(
              new Change(group.key(), removed == null ? current : removed, written, commit));
        }
        current = written;
      }
    }
    return changes;
  }

  private static List<Change> chosen(List<Change> changes, Detail detail) {
    if (changes.size() < 2 || detail == Detail.EVERY) {
      return changes;
    }
    Change last = changes.get(changes.size() - 1);
    InternalRow first = changes.get(0).before();
    if (detail == Detail.NET) {
      return first == null && last.after() == null
          ? List.of()
          : List.of(new Change(last.key(), first, last.after(), last.commit()));
    }
    return List.of(last);
  }
}
