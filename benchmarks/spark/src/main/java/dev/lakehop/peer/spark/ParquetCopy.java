package dev.lakehop.peer.spark;

import java.io.IOException;
import org.apache.spark.sql.SparkSession;

/** Makes the benchmark's Parquet input. */
public final class ParquetCopy {
  private ParquetCopy() {}

  /** Takes a folder of orders as JSON lines, and the folder to write. */
  public static void main(String[] arguments) throws IOException {
    try (SparkSession spark = Session.start(false)) {
      spark.conf().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
      spark
          .read()
          .schema(
              "order_id bigint, customer_id bigint, region string, product string, order_status string,"
                  + " quantity int, amount decimal(12,2), update_time timestamp")
          .json(arguments[0])
          .write()
          .mode("append")
          .parquet(arguments[1]);
    }
  }
}
