package dev.lakehop.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The inbox, the checkpoints and the table on a real S3 server. */
@Tag("heavy")
class S3Test {
  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "JAVA_OPTS", Machine.MODEST_JVM,
          "LAKEHOP_LOG", "warn",
          "AWS_EC2_METADATA_DISABLED", "true");

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void eachServiceKilledInMidBatchGoesOnFromS3WithNothingLostOrDoubled() {
    String orders = Shop.orders(30_000);
    try (Machine machine = new Machine(folder)) {
      S3Server s3 = new S3Server(machine);
      s3.put("inbox/orders.json", orders);
      try (Shop shop = new Shop(folder, "s3a://" + S3Server.BUCKET, 1500, s3.sparkSettings())) {
        for (Map.Entry<String, String> stage : Shop.STAGES) {
          String service = stage.getValue();
          List<String> drain =
              Machine.words(Archives.program(service), "-f", shop.file(), "--drain");
          Machine.Child first = machine.start(service, ENVIRONMENT, drain);
          machine.until("a later batch", () -> shop.isInALaterBatch(stage.getKey()));
          machine.kill(first);
          Machine.Child second = machine.start(service, ENVIRONMENT, drain);
          assertThat(second.status()).as(second.log()).isZero();
          assertThat(second.log()).doesNotContain(S3Server.SECRET);
        }
        shop.requireSameAsInOneJvm(orders, folder.resolve("plain"));
        shop.requireCleanAudit(machine, ENVIRONMENT);
      }
      assertThat(s3.keys())
          .anyMatch(key -> key.matches("state/.*/revenue/.*/commits/\\d+"))
          .contains("lake/orders/.hoodie/hoodie.properties")
          .noneMatch(key -> s3.get(key).contains(S3Server.SECRET));
    }
  }

  @Test
  void executorsOfAPlainSparkReachS3WithTheJarsThatTheDriverSends() {
    String orders = Shop.orders(3000);
    try (Machine machine = new Machine(folder)) {
      S3Server s3 = new S3Server(machine);
      s3.put("inbox/orders.json", orders);
      Map<String, String> spark = new HashMap<>(s3.sparkSettings());
      spark.put("spark.master", new SparkCluster(machine).url());
      spark.put("spark.executor.extraJavaOptions", Machine.MODEST_JVM);
      spark.put("spark.executorEnv.AWS_EC2_METADATA_DISABLED", "true");
      try (Shop shop = new Shop(folder, "s3a://" + S3Server.BUCKET, 1500, spark)) {
        Machine.Child run =
            machine.start(
                "lakehop",
                ENVIRONMENT,
                Machine.words(Archives.program("lakehop"), "run", "--drain"));
        assertThat(run.status()).as(run.log()).isZero();
        shop.requireSameAsInOneJvm(orders, folder.resolve("plain"));
      }
    }
  }
}
