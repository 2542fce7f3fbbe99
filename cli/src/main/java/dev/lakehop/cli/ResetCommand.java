package dev.lakehop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.streaming.host.PipelineOption;
import dev.lakehop.streaming.host.Services;
import dev.lakehop.streaming.host.Terminal;
import dev.lakehop.streaming.ledger.StageId;
import dev.lakehop.streaming.stage.Presence;
import dev.lakehop.streaming.stage.Reset;
import dev.lakehop.streaming.stage.Resets;
import dev.lakehop.streaming.stage.Service;
import java.util.Scanner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "reset",
    description = "Gets a stopped stage going, after saying what it will do.",
    footer = "%nExample:%n  lakehop reset revenue")
final class ResetCommand implements Runnable {
  @Mixin private PipelineOption file;

  @Parameters(paramLabel = "STAGE", description = "The stage.")
  private String name;

  @Option(names = "--yes", description = "Do not ask.")
  private boolean yes;

  @Option(
      names = "--accept-loss",
      description = "Go on although input is lost for good. The audit will show the gap.")
  private boolean acceptLoss;

  @Override
  public void run() {
    Pipeline pipeline = file.load();
    Stage stage = pipeline.stage(name);
    Service<?> service = Services.installed().of(stage);
    try (Connection broker = new Connection(pipeline)) {
      Reset reset = Resets.preview(broker.around(), service, stage);
      System.err.println(stage.title() + ": " + Terminal.harmless(reset.effect()));
      Resets.requireAccepted(reset, acceptLoss);
      reset
          .loss()
          .ifPresent(loss -> System.err.println("Lost for good: " + Terminal.harmless(loss) + "."));
      if (Presence.isRunning(broker.around().topics(), StageId.of(pipeline, stage))) {
        System.err.println("A copy of it seems to be running, and will be ended.");
      }
      if (!yes) {
        confirm();
      }
      Resets.apply(broker.around(), service, stage, acceptLoss);
      System.err.println("Done. Start it with: lakehop run " + name);
    }
  }

  private static void confirm() {
    System.err.print("Go on? [y/N] ");
    Scanner in = new Scanner(System.in, UTF_8);
    if (!in.hasNextLine() || !in.nextLine().strip().matches("(?i)y(es)?")) {
      throw new LakehopException("\nNothing was changed. To reset without the question, add --yes");
    }
  }
}
