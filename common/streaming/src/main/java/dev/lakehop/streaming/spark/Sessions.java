package dev.lakehop.streaming.spark;

import static java.util.stream.Collectors.joining;

import dev.lakehop.pipeline.Location;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.streaming.cluster.ClusterSettings;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import scala.jdk.javaapi.OptionConverters;

/** Starts Spark with the defaults that Lakehop's promises and speed need. */
public final class Sessions {
  private static final String HADOOP = "spark.hadoop.";
  private static final String REGISTRATORS = "spark.kryo.registrator";
  private static final Map<String, String> DEFAULTS =
      Map.ofEntries(
          // A task is tried four times, as on a cluster.
          Map.entry("spark.master", "local[*,4]"),
          Map.entry("spark.ui.enabled", "false"),
          Map.entry("spark.ui.showConsoleProgress", "false"),
          Map.entry("spark.ui.retainedJobs", "20"),
          Map.entry("spark.ui.retainedStages", "20"),
          Map.entry("spark.sql.ui.retainedExecutions", "10"),
          Map.entry("spark.serializer", "org.apache.spark.serializer.KryoSerializer"),
          Map.entry("spark.scheduler.mode", "FAIR"),
          Map.entry("spark.shuffle.file.buffer", "256k"),
          // Every task clears a page before its first row, and Spark's own are up to 64 MB.
          Map.entry("spark.buffer.pageSize", "2m"),
          Map.entry("spark.sql.ui.explainMode", "simple"),
          Map.entry("spark.sql.ansi.enabled", "true"),
          // Each session would get a class loader of its own, and compile its code anew.
          Map.entry("spark.sql.artifact.isolation.enabled", "false"),
          // Spark would replace ${...} in a column's name or a string, from the environment too.
          Map.entry("spark.sql.variable.substitute", "false"),
          Map.entry("spark.sql.streaming.noDataMicroBatches.enabled", "false"),
          Map.entry("spark.sql.streaming.minBatchesToRetain", "10"),
          Map.entry("spark.sql.streaming.forceDeleteTempCheckpointLocation", "true"),
          Map.entry(
              "spark.sql.streaming.checkpointFileManagerClass",
              "org.apache.spark.sql.execution.streaming.FileSystemBasedCheckpointFileManager"),
          // The default reader of S3 caches objects on the heap, and most are read only once.
          Map.entry(HADOOP + "fs.s3a.input.stream.type", "classic"),
          Map.entry(HADOOP + "fs.file.impl", LocalFiles.class.getName()));
  private static final Map<String, String> IN_ONE_JVM =
      Map.of(
          "spark.driver.host", "127.0.0.1",
          "spark.driver.bindAddress", "127.0.0.1",
          "spark.shuffle.compress", "false",
          "spark.shuffle.checksum.enabled", "false",
          "spark.broadcast.compress", "false");

  private Sessions() {}

  /** The JVM's session, started if need be. The settings replace our defaults. */
  public static SparkSession start(String name, Map<String, String> settings) {
    SparkConf conf = new SparkConf().setAppName(name);
    settings.forEach(conf::set);
    DEFAULTS.forEach(conf::setIfMissing);
    conf.set(REGISTRATORS, RecordsInKryo.class.getName() + "," + conf.get(REGISTRATORS, ""));
    if (conf.get("spark.master").startsWith("local")) {
      IN_ONE_JVM.forEach(conf::setIfMissing);
    } else {
      ClusterSettings.complete(conf);
    }
    leaveNoEmptyWarehouse();
    SparkSession spark = SparkSession.builder().config(conf).getOrCreate();
    if (spark.sparkContext().isLocal()) {
      dropClusterDefaults(spark.sparkContext().hadoopConfiguration());
    }
    if (!conf.contains("spark.sql.shuffle.partitions")) {
      spark.conf().set("spark.sql.shuffle.partitions", spark.sparkContext().defaultParallelism());
    }
    return spark;
  }

  /** Spark makes this folder when it looks a name up. One that holds a table is not deleted. */
  private static void leaveNoEmptyWarehouse() {
    Path warehouse = Path.of("spark-warehouse");
    if (Files.notExists(warehouse, LinkOption.NOFOLLOW_LINKS)) {
      warehouse.toFile().deleteOnExit();
    }
  }

  /** The JVM's context, if it has started and not yet stopped. */
  public static Optional<SparkContext> running() {
    return OptionConverters.toJava(SparkSession.getDefaultSession())
        .map(SparkSession::sparkContext)
        .filter(context -> !context.isStopped());
  }

  /**
   * Spark copies and sends all of Hadoop's settings for each batch, and most are YARN's defaults.
   */
  private static void dropClusterDefaults(Configuration hadoop) {
    // Loading this class adds them, and would bring them back later.
    var _ = new JobConf(false);
    for (Map.Entry<String, String> setting : hadoop) {
      String[] sources = hadoop.getPropertySources(setting.getKey());
      if (sources != null && sources[sources.length - 1].matches("(yarn|mapred)-default\\.xml")) {
        hadoop.unset(setting.getKey());
      }
    }
  }

  /** The settings of a process that runs these stages, on top of what their services need. */
  public static Map<String, String> settings(
      Pipeline pipeline, List<? extends Stage> stages, Map<String, String> needed) {
    Map<String, String> settings = new HashMap<>(needed);
    settings.put("spark.sql.session.timeZone", pipeline.timezone().getId());
    if (!pipeline.jars().isEmpty()) {
      settings.put(
          "spark.jars", pipeline.jars().stream().map(Location::qualified).collect(joining(",")));
    }
    settings.putAll(pipeline.spark());
    for (Stage stage : stages) {
      // Several stages share one context, but each has a session for its own SQL properties.
      stage
          .settings()
          .spark()
          .forEach((key, value) -> {
            if (stages.size() == 1 || !key.startsWith("spark.sql.")) {
              settings.put(key, value);
            }
          });
    }
    return settings;
  }

  /** A session with its own views and SQL properties, which becomes this thread's. */
  public static SparkSession forStage(SparkSession shared, Pipeline pipeline, Stage stage) {
    SparkSession session = shared.newSession();
    session.conf().set("spark.sql.shuffle.partitions", shared.sparkContext().defaultParallelism());
    settings(pipeline, List.of(stage), Map.of())
        .forEach((key, value) -> {
          if (session.conf().isModifiable(key)) {
            session.conf().set(key, value);
          }
        });
    // Spark's parser and expressions take ANSI mode and the time zone from the thread's session.
    SparkSession.setActiveSession(session);
    return session;
  }

  /** Hadoop's settings for a stage: the {@code spark.hadoop.} properties. */
  public static Configuration hadoop(Pipeline pipeline, Stage stage) {
    return hadoop(settings(pipeline, List.of(stage), Map.of()));
  }

  /** Hadoop's settings in a session with these properties. This does not start Spark. */
  public static Configuration hadoop(Map<String, String> settings) {
    Configuration hadoop = new Configuration();
    for (Map<String, String> layer : List.of(DEFAULTS, settings)) {
      layer.forEach((key, value) -> {
        if (key.startsWith(HADOOP)) {
          hadoop.set(key.substring(HADOOP.length()), value);
        }
      });
    }
    return hadoop;
  }
}
