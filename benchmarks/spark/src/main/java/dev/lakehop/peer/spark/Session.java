package dev.lakehop.peer.spark;

import org.apache.spark.sql.SparkSession;

/** A local Spark session, tuned as Spark's and Hudi's guides advise. */
final class Session {
  static final int CORES = Runtime.getRuntime().availableProcessors();

  private Session() {}

  /** Hudi's extension takes time to load, so only jobs that use Hudi have it. */
  static SparkSession start(boolean hudi) {
    SparkSession.Builder builder =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.scheduler.mode", "FAIR")
            .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            .config("spark.default.parallelism", CORES)
            .config("spark.sql.shuffle.partitions", CORES)
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.streaming.noDataMicroBatches.enabled", false);
    if (hudi) {
      builder
          .config("spark.kryo.registrator", "org.apache.spark.HoodieSparkKryoRegistrar")
          .config("spark.sql.extensions", "org.apache.spark.sql.hudi.HoodieSparkSessionExtension");
    }
    return builder.getOrCreate();
  }
}
