package dev.lakehop.lake.changes;

import dev.lakehop.lake.read.Pass;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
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
        halves.mapPartitions(all -> {
          UnsafeProjection packed = UnsafeProjection.create(columns);
          return Pass.<Change>of(all).map(half -> item(half, packed)).inTask();
        });
    int width = columns.size();
    return ByKey.group(spark, items, parts, 0)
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

  /** A commit gives one change, or one for each removed row if several shared the key. */
  private static List<Change> changes(ByKey.Group group, int width) {
    List<Change> changes = new ArrayList<>(1);
    InternalRow current = null;
    List<ByKey.Item> items = group.items();
    for (int at = 0; at < items.size(); ) {
      int commit = (int) (items.get(at).place() / HALVES);
      Set<InternalRow> removed = new LinkedHashSet<>();
      InternalRow held = null;
      InternalRow written = null;
      boolean touched = false;
      for (; at < items.size() && items.get(at).place() / HALVES == commit; at++) {
        InternalRow row = items.get(at).row(width);
        long half = items.get(at).place() % HALVES;
        touched |= half != HELD;
        if (half == HELD) {
          held = row;
        } else if (half == WRITTEN) {
          written = row;
        } else if (row != null) {
          removed.add(row);
        }
      }
      if (!removed.isEmpty()) {
        current = written == null ? held : written;
        // An overwrite puts many a row back just as it was.
        removed.remove(current);
        for (InternalRow row : removed) {
          changes.add(new Change(group.key(), row, current, commit));
        }
      } else if (touched) {
        changes.add(new Change(group.key(), held == null ? current : held, written, commit));
        current = written;
      } else {
        current = held;
      }
    }
    return changes;
  }

  private static List<Change> chosen(List<Change> changes, Detail detail) {
    if (changes.size() < 2 || detail == Detail.EVERY) {
      return changes;
    }
    Change last = changes.getLast();
    if (detail != Detail.NET) {
      return List.of(last);
    }
    List<Change> net = new ArrayList<>(1);
    Set<InternalRow> written = new HashSet<>();
    for (Change change : changes) {
      if (change.before() != null && !written.contains(change.before())) {
        net.add(new Change(last.key(), change.before(), last.after(), last.commit()));
      }
      if (change.after() != null) {
        written.add(change.after());
      }
    }
    return net.isEmpty() && last.after() != null
        ? List.of(new Change(last.key(), null, last.after(), last.commit()))
        : net;
  }
}
