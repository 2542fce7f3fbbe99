package dev.lakehop.lake.read;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;

/** Spreads the reading of files over Spark's tasks. */
public final class Tasks {
  private static final long ROWS_WORTH_A_TASK = 20_000;
  private static final long MOST_ROWS_OF_A_TASK = 4_000_000;

  private Tasks() {}

  /** Reads one job, in a task. */
  public interface Reading<J, T> extends Serializable {
    Pass<T> read(J job);
  }

  /** How many tasks that many rows are worth. */
  public static int worth(SparkSession spark, long rows) {
    int cores = spark.sparkContext().defaultParallelism();
    long wanted = Math.min(cores, 1 + rows / ROWS_WORTH_A_TASK);
    return (int) (wanted * (1 + rows / cores / MOST_ROWS_OF_A_TASK));
  }

  /**
   * For jobs of these weights, the task of each, such that the tasks end at about the same time.
   */
  public static List<Integer> balance(List<Long> weights, int tasks) {
    long[] loads = new long[tasks];
    Integer[] places = new Integer[weights.size()];
    Comparator<Integer> lightest = Comparator.comparingLong(task -> loads[task]);
    for (int job :
        IntStream.range(0, places.length)
            .boxed()
            .sorted(Comparator.comparing(weights::get).reversed())
            .toList()) {
      int task = IntStream.range(0, tasks).boxed().min(lightest).orElseThrow();
      loads[task] += 1 + weights.get(job);
      places[job] = task;
    }
    return List.of(places);
  }

  /** The jobs in turn, so the same jobs always give the same tasks. */
  public static List<Integer> inTurn(int jobs, int tasks) {
    return IntStream.range(0, jobs).mapToObj(job -> job % Math.max(1, tasks)).toList();
  }

  public static <J extends Serializable, T> JavaRDD<T> deal(
      SparkSession spark, List<J> jobs, int tasks, Reading<J, T> reading) {
    return deal(spark, jobs, inTurn(jobs.size(), tasks), reading);
  }

  /** Gives each job to the task at its place. */
  public static <J extends Serializable, T> JavaRDD<T> deal(
      SparkSession spark, List<J> jobs, List<Integer> places, Reading<J, T> reading) {
    int count = 1 + places.stream().max(Comparator.naturalOrder()).orElse(0);
    List<ArrayList<J>> dealt = Stream.generate(ArrayList<J>::new).limit(count).toList();
    IntStream.range(0, jobs.size()).forEach(i -> dealt.get(places.get(i)).add(jobs.get(i)));
    // As bytes, since the session may be a user's, whose Kryo cannot take records.
    return JavaSparkContext.fromSparkContext(spark.sparkContext())
        .parallelize(dealt.stream().map(SerializationUtils::serialize).toList(), count)
        .mapPartitions(
            one -> Pass.each(Tasks.<J>unpack(one.next()).iterator(), reading::read).inTask());
  }

  /** On an executor, only the task's class loader knows the jars that the driver sent. */
  private static <J> List<J> unpack(byte[] jobs) {
    return Utils.deserialize(jobs, Thread.currentThread().getContextClassLoader());
  }
}
