package dev.lakehop.writer.files;

import dev.lakehop.lake.table.TableFile;
import dev.lakehop.streaming.stage.Failures;
import dev.lakehop.streaming.stage.Finding;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;

/**
 * What an audit found in one part of a table.
 *
 * @param fault empty if the part could be read
 */
public record Recount(long rows, String fault) implements Serializable {
  private static final int MOST_FAULTS_SHOWN = 10;

  /** Runs a count, in which any failure is a finding about the file. */
  public static Recount of(String file, Io.Read<Long> count) {
    try {
      return new Recount(count.get(), "");
    } catch (IOException | RuntimeException e) {
      return new Recount(
          0, "the file %s is missing or damaged: %s".formatted(file, Failures.describe(e)));
    }
  }

  /** Checks every page of a file against its checksum, and counts its rows. */
  public static long verify(Staging table, TableFile file) throws IOException {
    Configuration hadoop = TableFile.readable(table.hadoop());
    long rows = 0;
    for (Path part : file.parquet()) {
      try (ParquetFileReader reader =
          ParquetFileReader.open(
              HadoopInputFile.fromPath(part, hadoop),
              HadoopReadOptions.builder(hadoop).usePageChecksumVerification().build())) {
        for (PageReadStore pages = reader.readNextRowGroup();
            pages != null;
            pages = reader.readNextRowGroup()) {
          rows += pages.getRowCount();
        }
      }
    }
    return rows;
  }

  /** The verdict on a table that should have so many rows. */
  public static List<Finding> findings(List<Recount> parts, List<String> known, long expected) {
    List<Finding> faults =
        Stream.concat(known.stream(), parts.stream().map(Recount::fault))
            .filter(fault -> !fault.isEmpty())
            .limit(MOST_FAULTS_SHOWN)
            .map(Finding::failed)
            .toList();
    long rows = parts.stream().mapToLong(Recount::rows).sum();
    if (!faults.isEmpty()) {
      return faults;
    }
    return List.of(
        rows == expected
            ? Finding.confirmed("the table's files are whole, and hold its %d rows".formatted(rows))
            : Finding.failed(
                "the table has %d rows, but its commits add up to %d".formatted(rows, expected)));
  }
}
