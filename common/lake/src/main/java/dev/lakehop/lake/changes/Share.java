package dev.lakehop.lake.changes;

import dev.lakehop.lake.read.RowReader;
import dev.lakehop.lake.read.Tasks;
import dev.lakehop.streaming.spark.Seqs;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;

/** Work that holds all the changes of its keys, and so can be read apart from all other. */
public final class Share {
  private final String name;
  private final List<Work> work;
  private final long rows;
  private final boolean halves;
  private final List<Twins> twins;

  /** Of work that gives whole changes. */
  Share(String name, Work work, long rows) {
    this(name, List.of(work), rows, false, List.of());
  }

  private Share(String name, List<Work> work, long rows, boolean halves, List<Twins> twins) {
    this.twins = twins;
    this.name = name;
    this.work = work;
    this.rows = rows;
    this.halves = halves;
  }

  static Share of(Work.Whole whole) {
    return new Share(whole.slice().group().name(), whole, whole.slice().weight());
  }

  static Share ofHalves(List<Work> work, long rows, List<Twins> twins) {
    return new Share("all", work, rows, true, twins);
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

  /** The changes of shares that need no shuffle, each in the task at its place. */
  public static JavaRDD<Change> read(
      SparkSession spark, RowReader reader, List<Share> shares, List<Integer> places) {
    return Tasks.deal(
        spark,
        shares.stream().map(share -> share.work.get(0)).toList(),
        places,
        work -> work.read(reader));
  }

  /** All the changes of some shares, in as many tasks as suits them. */
  public static JavaRDD<Change> readAll(
      SparkSession spark, RowReader reader, List<Share> shares, Detail detail) {
    int tasks = Tasks.worth(spark, shares.stream().mapToLong(Share::rows).sum());
    return shares.size() == 1 && shares.get(0).halves
        ? shares.get(0).shuffled(spark, reader, detail, tasks)
        : read(
            spark, reader, shares, Tasks.balance(shares.stream().map(Share::rows).toList(), tasks));
  }

  /** Its changes in that many parts. A key's part depends on nothing but the key. */
  public JavaRDD<Change> shuffled(SparkSession spark, RowReader reader, Detail detail, int parts) {
    int tasks = 4 * spark.sparkContext().defaultParallelism();
    JavaRDD<Change> read = Tasks.deal(spark, work, tasks, one -> one.read(reader));
    List<RDD<Change>> all = new ArrayList<>(List.of(read.rdd()));
    twins.forEach(run -> run.search(spark, reader).ifPresent(staying -> all.add(staying.rdd())));
    return Pairing.join(
        spark,
        spark.sparkContext().union(Seqs.of(all), read.classTag()).toJavaRDD(),
        reader.columns(),
        detail,
        parts);
  }
}
