package dev.lakehop.cli;

import dev.lakehop.cli.audit.Audit;
import dev.lakehop.cli.audit.StageAudit;
import dev.lakehop.cli.output.FormatOption;
import dev.lakehop.cli.output.Listing;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.TimeBound;
import dev.lakehop.pipeline.UsageException;
import dev.lakehop.streaming.host.PipelineOption;
import dev.lakehop.streaming.ledger.Counts;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "audit",
    description = "Checks that every record took effect once, by recounting the topics and tables.",
    footer = "%nExample:%n  lakehop audit --since 2h")
final class AuditCommand implements Callable<Integer> {
  @Mixin private PipelineOption file;
  @Mixin private FormatOption format;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "Only batches from this time on, or of the last 2h.")
  private @Nullable String since;

  @Override
  public Integer call() {
    Pipeline pipeline = file.load();
    Instant from = since == null ? Instant.EPOCH : moment(since, pipeline.timezone());
    try (Connection broker = new Connection(pipeline)) {
      return print(new Audit(broker.around(), from).ofAll(), format) ? 0 : 1;
    }
  }

  private static Instant moment(String text, ZoneId zone) {
    try {
      return TimeBound.parse(text, Instant.now()).in(zone);
    } catch (IllegalArgumentException e) {
      throw new UsageException("--since: " + e.getMessage());
    }
  }

  /** Tells whether all stages are ok. */
  static boolean print(List<StageAudit> stages, FormatOption format) {
    Listing listing =
        format.open("stage", "read", "written", "dead_letters", "dropped", "ok", "notes");
    for (StageAudit stage : stages) {
      Counts total = stage.total();
      listing.add(
          stage.name(),
          total.read(),
          total.written(),
          total.deadLetters(),
          stage.dropped(),
          stage.ok(),
          stage.notes());
    }
    listing.finish();
    return stages.stream().allMatch(StageAudit::ok);
  }
}
