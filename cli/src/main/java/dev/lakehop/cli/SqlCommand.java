package dev.lakehop.cli;

import dev.lakehop.cli.output.FormatOption;
import dev.lakehop.lake.sql.LakeSql;
import dev.lakehop.lake.table.HudiSettings;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.streaming.spark.Sessions;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code lakehop sql}. */
@Command(
    name = "sql",
    description =
        "Runs Spark SQL over the pipeline's tables, and prints the rows of the last statement.",
    footer = "%nExample:%n  lakehop sql \"SELECT region, sum(amount) FROM orders GROUP BY region\"")
final class SqlCommand implements Runnable {
  @Mixin private TableOptions options;
  @Mixin private FormatOption format;

  @Parameters(
      paramLabel = "QUERY",
      description = "One statement, or several with semicolons between them.")
  private String script;

  @Override
  public void run() {
    Optional<Pipeline> pipeline = options.pipeline();
    SparkSession spark =
        Sessions.start("sql", TableOptions.settings(pipeline, HudiSettings.spark()));
    LakeSql sql = new LakeSql(spark);
    pipeline.ifPresent(found -> new PipelineTables(found, spark, sql).registerFor(script));
    Dataset<Row> rows = sql.run(script);
    if (rows.columns().length > 0) {
      format.print(rows);
    }
  }
}
