package dev.lakehop.cli;

import dev.lakehop.cli.output.FormatOption;
import dev.lakehop.lake.changes.HudiChanges;
import dev.lakehop.lake.read.HudiTable;
import dev.lakehop.pipeline.Location;
import dev.lakehop.pipeline.TimeBound;
import dev.lakehop.streaming.spark.Sessions;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code lakehop changes}. */
@Command(
    name = "changes",
    description =
        "Shows the latest state of each row of a Hudi table that changed in a period, deletes included.",
    footer = {
      "%nA TIME is 8, 14 or 17 digits, an ISO date or timestamp, or 2h for two hours ago.",
      "%nExample:%n  lakehop changes lake/orders --since 2h --where \"region = 'north'\""
    })
final class ChangesCommand implements Runnable {
  @Mixin private TableOptions options;
  @Mixin private FormatOption format;

  @Parameters(paramLabel = "TABLE_PATH", description = "The table's folder or URI.")
  private String path;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      converter = Time.class,
      description = "Only commits that completed after this.")
  private @Nullable TimeBound since;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      converter = Time.class,
      description = "Only commits that had completed by this.")
  private @Nullable TimeBound until;

  @Option(
      names = "--columns",
      paramLabel = "NAME",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      description = "Only these columns.")
  private List<String> columns = new ArrayList<>();

  @Option(
      names = "--where",
      paramLabel = "CONDITION",
      description = "Only rows that meet it. A delete is judged by the removed row.")
  private @Nullable String where;

  static final class Time implements picocli.CommandLine.ITypeConverter<TimeBound> {
    @Override
    public TimeBound convert(String text) {
      return TimeBound.parse(text, Instant.now());
    }
  }

  @Override
  public void run() {
    Map<String, String> settings = TableOptions.settings(options.pipeline(), Map.of());
    // A wrong path is told before Spark starts.
    HudiTable.open(Location.of(path, Path.of("")), Sessions.hadoop(settings));
    HudiChanges query =
        HudiChanges.of(Sessions.start("changes", settings), path)
            .columns(columns.toArray(String[]::new))
            .onNotice(System.err::println);
    query = since == null ? query : query.since(since);
    query = until == null ? query : query.until(until);
    query = where == null ? query : query.where(where);
    format.print(query.read());
  }
}
