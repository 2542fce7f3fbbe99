package dev.lakehop.cli.output;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import picocli.CommandLine.Option;

/** The {@code --format} of every command that lists rows. */
public final class FormatOption {
  private enum Format {
    TABLE,
    CSV,
    JSON
  }

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), csv or json.")
  private Format format = Format.TABLE;

  public Listing open(String... columns) {
    List<String> names = List.of(columns);
    return switch (format) {
      case TABLE -> new TableListing(names, System.out);
      case CSV -> new CsvListing(names, System.out);
      case JSON -> new JsonListing(names, System.out);
    };
  }

  /** Prints a query's rows, with values spelled as in a topic's records. */
  public void print(Dataset<Row> rows) {
    QueryListing.print(rows, open(rows.columns()));
  }
}
