package dev.lakehop.cli;

import dev.lakehop.cli.output.FormatOption;
import dev.lakehop.cli.output.Listing;
import dev.lakehop.streaming.host.PipelineOption;
import dev.lakehop.streaming.host.Signals;
import dev.lakehop.streaming.kafka.Pause;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = "Shows what each stage has done and how much waits, whether or not it runs.",
    footer = "%nExample:%n  lakehop status --watch")
final class StatusCommand implements Runnable {
  @Mixin private PipelineOption file;
  @Mixin private FormatOption format;

  @Option(names = "--watch", description = "Show it again every two seconds.")
  private boolean watch;

  @Override
  public void run() {
    try (Connection broker = new Connection(file.load())) {
      AtomicBoolean going = new AtomicBoolean(watch);
      if (watch) {
        Signals.onStop(() -> going.set(false));
      }
      do {
        List<StageStatus> stages = StageStatus.ofAll(broker.around());
        if (watch && picocli.CommandLine.Help.Ansi.AUTO.enabled()) {
          System.out.print("\033[H\033[2J");
        }
        print(stages, format);
        Pause.of(Duration.ofSeconds(watch ? 2 : 0));
      } while (going.get() && !System.out.checkError());
    }
  }

  static void print(List<StageStatus> stages, FormatOption format) {
    Listing listing =
        format.open(
            "stage", "state", "read", "written", "lag", "lag_unit", "dead_letters", "undeclared");
    for (StageStatus status : stages) {
      listing.add(
          status.stage().name(),
          status.state(),
          status.total().read(),
          status.total().written(),
          status.lag(),
          status.stage().lagUnit(),
          status.deadLetters(),
          String.join(", ", status.undeclared()));
    }
    listing.finish();
  }
}
