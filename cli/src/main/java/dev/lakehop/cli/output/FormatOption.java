package dev.lakehop.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.PrintStream;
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
    return open(List.of(columns), System.out);
  }

  private Listing open(List<String> names, PrintStream out) {
    return switch (format) {
      case TABLE -> new TableListing(names, out);
      case CSV -> new CsvListing(names, out);
      case JSON -> new JsonListing(names, out);
    };
  }

  /** Prints a query's rows, with values spelled as in a topic's records. */
  public void print(Dataset<Row> rows) {
    // Standard output makes a system call for each line.
    PrintStream out = new PrintStream(new BufferedOutputStream(System.out, 64 << 10), false, UTF_8);
    try {
      QueryListing.print(rows, open(List.of(rows.columns()), out), System.out::checkError);
    } finally {
      out.flush();
    }
  }
}
