package dev.lakehop.cli;

import dev.lakehop.cli.output.FormatOption;
import dev.lakehop.cli.output.Listing;
import dev.lakehop.lake.changes.ChangePlan;
import dev.lakehop.lake.changes.Detail;
import dev.lakehop.lake.read.HudiTable;
import dev.lakehop.lake.timeline.Commit;
import dev.lakehop.lake.timeline.Timeline;
import dev.lakehop.lake.timeline.Version;
import dev.lakehop.pipeline.Location;
import dev.lakehop.streaming.spark.Sessions;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code lakehop commits}. */
@Command(
    name = "commits",
    description = "Lists a Hudi table's commits that changed data, oldest first.",
    footer = "%nExample:%n  lakehop commits lake/orders")
final class CommitsCommand implements Runnable {
  @Mixin private TableOptions options;
  @Mixin private FormatOption format;

  @Parameters(paramLabel = "TABLE_PATH", description = "The table's folder or URI.")
  private String path;

  @Option(names = "--archived", description = "Also those that Hudi has archived.")
  private boolean archived;

  @Override
  public void run() {
    HudiTable table =
        HudiTable.open(
            Location.of(path, Path.of("")),
            Sessions.hadoop(TableOptions.settings(options.pipeline(), Map.of())));
    Timeline timeline = table.timeline();
    if (archived) {
      timeline.reachBack("");
    }
    ChangePlan plan = new ChangePlan(table, any -> true, List.of());
    Listing listing =
        format.open(
            "instant",
            "completed",
            "operation",
            "inserted",
            "updated",
            "deleted",
            "files_replaced",
            "readable");
    Version before = timeline.start();
    for (Commit commit : timeline.commits()) {
      if (commit.changesData()) {
        listing.add(
            commit.instant(),
            commit.completed(),
            commit.operation().value(),
            commit.inserted(),
            commit.updated(),
            commit.deleted(),
            commit.replaced().size(),
            plan.canTell(before, List.of(commit), Detail.LAST));
      }
      before = timeline.advance(before, List.of(commit.instant()));
    }
    listing.finish();
  }
}
