package dev.lakehop.lake.changes;

import dev.lakehop.lake.read.RowReader;
import dev.lakehop.lake.read.Tasks;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;

/** Work that holds all the changes of its keys, and so can be read apart from all other. */
public final class Share {
  private final String name;
  private final List<Work> work;
  private final long rows;
  private final boolean halves;

  Share(String name, List<Work> work, long rows, boolean halves) {
    this.name = name;
    this.work = work;
    this.rows = rows;
    this.halves = halves;
  }

  static Share of(Work.Whole whole) {
    return new Share(whole.slice().group().name(), List.of(whole), whole.slice().weight(), false);
  }

  /** Shares are ordered by their names, which are the same whenever they are planned again. */
  public String name() {
    return name;
  }

  /** About how many changes it has. */
  public long rows() {
    return rows;
  }

  /** Whether its changes are whole only after a {@link #shuffled} read. It is then the only one. */
  public boolean needsShuffle() {
    return halves;
  }

  /** The changes of shares that need no shuffle. The same shares give the same tasks. */
  public static JavaRDD<Change> read(
      SparkSession spark, RowReader reader, List<Share> shares, int tasks) {
    return Tasks.deal(
        spark,
        shares.stream().flatMap(share -> share.work.stream()).toList(),
        tasks,
        work -> work.read(reader));
  }

  /** All the changes of some shares, in as many tasks as suits them. */
  public static JavaRDD<Change> readAll(
      SparkSession spark, RowReader reader, List<Share> shares, Detail detail) {
    int tasks = Tasks.worth(spark, shares.stream().mapToLong(Share::rows).sum());
    return shares.size() == 1 && shares.get(0).halves
        ? shares.get(0).shuffled(spark, reader, detail, tasks)
        : read(spark, reader, shares, tasks);
  }

  /** Its changes in that many parts. A key's part depends on nothing but the key. */
  public JavaRDD<Change> shuffled(SparkSession spark, RowReader reader, Detail detail, int parts) {
    int tasks = 4 * spark.sparkContext().defaultParallelism();
    return Pairing.join(
        spark, read(spark, reader, List.of(this), tasks), reader.columns(), detail, parts);
  }
}
