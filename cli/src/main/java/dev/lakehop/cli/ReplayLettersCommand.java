package dev.lakehop.cli;

import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.streaming.host.PipelineOption;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "replay",
    description = "Offers dead letters to their stage again, once, at its next batch.",
    footer = "%nExample:%n  lakehop dead-letters replay --stage intake")
final class ReplayLettersCommand implements Runnable {
  @Mixin private PipelineOption file;
  @Mixin private DeadLettersCommand.StageFilter stages;

  @Override
  public void run() {
    Pipeline pipeline = file.load();
    Predicate<String> chosen = stages.in(pipeline);
    try (Connection broker = new Connection(pipeline)) {
      Map<String, Long> offered = broker.deadLetters().requestReplay(chosen);
      offered.forEach((stage, count) ->
          System.err.printf(
              Locale.ROOT, "%s: will try %,d again at its next batch%n", stage, count));
      if (offered.isEmpty()) {
        System.err.println("There are no dead letters to replay.");
      }
    }
  }
}
