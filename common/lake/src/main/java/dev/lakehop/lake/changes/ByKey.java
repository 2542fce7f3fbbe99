package dev.lakehop.lake.changes;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.lakehop.lake.read.Pass;
import dev.lakehop.streaming.spark.Classic;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Brings what is known of each key together, through Spark's shuffle and its sort that spills. */
public final class ByKey {
  private static final StructType ITEM =
      new StructType()
          .add("key", DataTypes.StringType, false)
          .add("place", DataTypes.LongType, false)
          .add("content", DataTypes.BinaryType);

  private ByKey() {}

  /** One thing that is known of a key. */
  @SuppressWarnings("ArrayRecordComponent") // Items are carried, and never compared.
  public record Item(long place, byte @Nullable [] content) {
    public InternalRow of(UTF8String key) {
      return new GenericInternalRow(new Object[] {key, place, content});
    }

    /** The content as the row that it was made from. */
    public @Nullable InternalRow row(int columns) {
      if (content == null) {
        return null;
      }
      UnsafeRow row = new UnsafeRow(columns);
      row.pointTo(content, content.length);
      return row;
    }
  }

  /** A key's items, by their places. */
  public record Group(UTF8String key, List<Item> items) {}

  /**
   * The items by key, in that many parts.
   *
   * @param items made by {@link Item#of}
   * @param allFrom of a key's items before this place, only the last is kept
   */
  public static JavaRDD<Group> group(
      SparkSession spark, JavaRDD<InternalRow> items, int parts, long allFrom) {
    Dataset<Row> sorted =
        Classic.frame(spark, items, ITEM)
            .repartition(parts, functions.col("key"))
            .sortWithinPartitions("key", "place");
    // Planned without adaptive execution, which would start the shuffle at once.
    return QueryExecution.prepareExecutedPlan(
            Classic.session(spark), sorted.queryExecution().optimizedPlan())
        .execute()
        .toJavaRDD()
        .mapPartitions(rows -> groups(rows, allFrom).inTask());
  }

  private static Pass<Group> groups(Iterator<InternalRow> sorted, long allFrom) {
    PeekingIterator<InternalRow> rows = Iterators.peekingIterator(sorted);
    return () -> {
      if (!rows.hasNext()) {
        return null;
      }
      UTF8String key = rows.peek().getUTF8String(0).clone();
      List<Item> items = new ArrayList<>(2);
      while (rows.hasNext() && rows.peek().getUTF8String(0).equals(key)) {
        InternalRow row = rows.next();
        if (row.getLong(1) < allFrom) {
          items.clear();
        }
        items.add(new Item(row.getLong(1), row.isNullAt(2) ? null : row.getBinary(2)));
      }
      return new Group(key, items);
    };
  }
}
