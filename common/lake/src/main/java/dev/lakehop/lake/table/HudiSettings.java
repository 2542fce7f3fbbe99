package dev.lakehop.lake.table;

import java.util.Map;

/** What Hudi needs of Spark. */
public final class HudiSettings {
  private HudiSettings() {}

  /** Properties that a session must start with to read Hudi tables rightly. */
  public static Map<String, String> spark() {
    return Map.of(
        // Without the extension, an incremental query that leaves out the commit time drops rows.
        "spark.sql.extensions", "org.apache.spark.sql.hudi.HoodieSparkSessionExtension",
        "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.hudi.catalog.HoodieCatalog",
        "spark.kryo.registrator", "org.apache.spark.HoodieSparkKryoRegistrar");
  }
}
