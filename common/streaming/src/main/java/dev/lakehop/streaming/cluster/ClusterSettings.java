package dev.lakehop.streaming.cluster;

import static java.util.stream.Collectors.joining;

import dev.lakehop.pipeline.UsageException;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;

/** What Spark must be told when executors are processes of their own. */
public final class ClusterSettings {
  static final String ELASTIC = "spark.dynamicAllocation.";
  private static final String CORES = "spark.executor.cores";

  /** Dates, text and Hudi's timeline must mean the same in every JVM. */
  private static final List<String> JVM_PROPERTIES =
      List.of("file.encoding", "user.timezone", "jol.skipDynamicAttach", "jol.skipHotspotSAAttach");

  private ClusterSettings() {}

  /** Fills in what the user has left out. */
  public static void complete(SparkConf conf) {
    requireReachableDriver(conf);
    conf.setIfMissing("spark.executor.memory", "2g");
    conf.setIfMissing(
        "spark.executor.defaultJavaOptions",
        JVM_PROPERTIES.stream()
            .filter(name -> System.getProperty(name) != null)
            .map(name -> "-D" + name + "=" + System.getProperty(name))
            .collect(joining(" ")));
    if (conf.get("spark.master").startsWith("k8s:")) {
      // Tasks carry Kafka's credentials. Here Spark makes and hands out a secret by itself.
      conf.setIfMissing("spark.authenticate", "true");
      conf.setIfMissing("spark.network.crypto.enabled", "true");
    } else {
      conf.set(
          "spark.jars",
          Stream.concat(
                  OwnJars.of(System.getProperty("java.class.path")).stream(),
                  Stream.of(conf.get("spark.jars", "")).filter(jars -> !jars.isEmpty()))
              .collect(joining(",")));
    }
    if (conf.getBoolean(ELASTIC + "enabled", false)) {
      completeElastic(conf);
    }
    // Spark would count the executors that are there at the start, and state keeps that number.
    mostCores(conf)
        .ifPresent(cores -> conf.setIfMissing("spark.default.parallelism", String.valueOf(cores)));
  }

  private static void completeElastic(SparkConf conf) {
    int least = conf.getInt(ELASTIC + "minExecutors", 1);
    if (least < 1 || conf.getInt(ELASTIC + "maxExecutors", 0) < least) {
      throw new UsageException(
          "executors that follow the lag need %smaxExecutors, and a minExecutors from 1 up to it"
              .formatted(ELASTIC));
    }
    conf.set(ELASTIC + "minExecutors", String.valueOf(least));
    conf.setIfMissing(CORES, "1");
    conf.setIfMissing(ELASTIC + "schedulerBacklogTimeout", "15s");
    conf.setIfMissing(ELASTIC + "executorIdleTimeout", "2m");
  }

  private static OptionalInt mostCores(SparkConf conf) {
    String count =
        conf.getBoolean(ELASTIC + "enabled", false)
            ? ELASTIC + "maxExecutors"
            : "spark.executor.instances";
    if (conf.contains(count)) {
      return OptionalInt.of(conf.getInt(count, 1) * conf.getInt(CORES, 1));
    }
    return conf.contains("spark.cores.max")
        ? OptionalInt.of(conf.getInt("spark.cores.max", 1))
        : OptionalInt.empty();
  }

  /** The driver's ports are on loopback unless told otherwise, and Spark would wait for ever. */
  private static void requireReachableDriver(SparkConf conf) {
    String master = conf.get("spark.master");
    boolean nearby =
        master.matches("(spark://|k8s://(https?://)?)(localhost|127(\\.\\d+){3}):\\d+");
    boolean opened =
        conf.contains("spark.driver.host")
            || !System.getenv().getOrDefault("SPARK_LOCAL_IP", "127.").startsWith("127.");
    if (!nearby && !opened) {
      throw new UsageException(
          ("the executors of %s could not reach this process, whose ports are on loopback. Set"
                  + " spark.driver.host to an address of this machine that they can reach")
              .formatted(master));
    }
  }
}
