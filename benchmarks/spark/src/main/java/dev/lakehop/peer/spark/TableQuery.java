package dev.lakehop.peer.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Times a query on a table, with no Lakehop code. */
public final class TableQuery {
  private TableQuery() {}

  /**
   * Takes the table's format and path, a query on {@code orders} that gives one row, and a file.
   * The file gets the row's values and then the seconds taken, one a line.
   */
  public static void main(String[] arguments) throws IOException {
    try (SparkSession spark = Session.start(arguments[0].equals("hudi"))) {
      long start = System.nanoTime();
      spark
          .read()
          .format(arguments[0])
          .options(HudiOptions.READING)
          .load(arguments[1])
          .createOrReplaceTempView("orders");
      Row row = spark.sql(arguments[2]).collectAsList().get(0);
      Files.writeString(
          Path.of(arguments[3]), row.mkString("\n") + "\n" + (System.nanoTime() - start) / 1e9);
    }
    System.exit(0);
  }
}
