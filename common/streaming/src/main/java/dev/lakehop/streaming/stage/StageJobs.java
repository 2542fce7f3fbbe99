package dev.lakehop.streaming.stage;

import dev.lakehop.pipeline.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkStatusTracker;
import scala.jdk.javaapi.OptionConverters;

/** Tells one stage's Spark jobs from those of the others in its process. */
final class StageJobs {
  private StageJobs() {}

  /** Marks the jobs of this thread, and of the threads that it starts, as the stage's. */
  static void claimThread(SparkContext spark, Stage stage) {
    spark.addJobTag(tag(stage));
  }

  /** Each of the stage's recent jobs, followed by how many of its tasks have ended well. */
  static List<Long> progress(SparkContext spark, Stage stage) {
    SparkStatusTracker tracker = spark.statusTracker();
    List<Long> numbers = new ArrayList<>();
    for (int job : tracker.getJobIdsForTag(tag(stage))) {
      numbers.add((long) job);
      numbers.add(
          OptionConverters.toJava(tracker.getJobInfo(job)).stream()
              .flatMapToInt(info -> IntStream.of(info.stageIds()))
              .mapToObj(step -> OptionConverters.toJava(tracker.getStageInfo(step)))
              .flatMap(Optional::stream)
              .mapToLong(step -> step.numCompletedTasks())
              .sum());
    }
    return numbers;
  }

  private static String tag(Stage stage) {
    return "lakehop-" + stage.name();
  }
}
