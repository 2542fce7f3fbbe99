package dev.lakehop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.cli.output.FormatOption;
import dev.lakehop.cli.output.Listing;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.host.PipelineOption;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "list",
    description = "Lists the dead letters that have not been replayed.",
    footer = "%nExample:%n  lakehop dead-letters list --stage intake --reason type")
final class ListLettersCommand implements Runnable {
  @Mixin private PipelineOption file;
  @Mixin private FormatOption format;
  @Mixin private DeadLettersCommand.StageFilter stages;

  @Option(
      names = "--reason",
      paramLabel = "REASON",
      description =
          "Only those for this reason: malformed, type, missing, too_large, late, future or query.")
  private @Nullable Reason reason;

  @Override
  public void run() {
    Pipeline pipeline = file.load();
    Predicate<String> chosen = stages.in(pipeline);
    try (Connection broker = new Connection(pipeline)) {
      Listing listing = format.open("stage", "reason", "message", "origin", "payload");
      broker
          .deadLetters()
          .forEachWaiting((stage, letter) -> {
            if (chosen.test(stage) && (reason == null || reason == letter.reason())) {
              byte[] payload = letter.value();
              listing.add(
                  stage,
                  letter.reason().label(),
                  letter.message(),
                  letter.origin(),
                  payload == null ? null : new String(payload, UTF_8));
            }
          });
      listing.finish();
    }
  }
}
