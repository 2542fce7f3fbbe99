package dev.lakehop.streaming.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehop.pipeline.UsageException;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;

class ClusterSettingsTest {
  private static SparkConf completed(String master, String... settings) {
    SparkConf conf = new SparkConf(false).setMaster(master);
    for (int i = 0; i < settings.length; i += 2) {
      conf.set("spark." + settings[i], settings[i + 1]);
    }
    ClusterSettings.complete(conf);
    return conf;
  }

  @Test
  void aRemoteMasterIsRefusedWhileTheDriverIsOnLoopback() {
    assertThatThrownBy(() -> completed("spark://master.example:7077"))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("spark.driver.host");
  }

  @Test
  void executorsGetOurJarsAndTheUsersButNotSparksOwn() {
    assertThat(completed("spark://127.0.0.1:7077", "jars", "file:/udf.jar").get("spark.jars"))
        .contains("kafka-clients-", "hadoop-aws-", "metrics-spi-")
        .endsWith(",file:/udf.jar")
        .doesNotContain("spark-core", "scala-library");
  }

  @Test
  void workIsCutForTheMostExecutorsThatMayCome() {
    SparkConf conf =
        completed(
            "spark://127.0.0.1:7077",
            "dynamicAllocation.enabled",
            "true",
            "dynamicAllocation.maxExecutors",
            "4",
            "executor.cores",
            "3");
    assertThat(conf.get("spark.default.parallelism")).isEqualTo("12");
  }

  @Test
  void growthNeedsALimit() {
    assertThatThrownBy(
            () -> completed("spark://127.0.0.1:7077", "dynamicAllocation.enabled", "true"))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("maxExecutors");
  }
}
