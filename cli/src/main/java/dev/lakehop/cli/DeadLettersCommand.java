package dev.lakehop.cli;

import dev.lakehop.pipeline.Pipeline;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "dead-letters",
    description = "Lists and replays the records that stages could not take.",
    footer = "%nExample:%n  lakehop dead-letters list",
    subcommands = {ListLettersCommand.class, ReplayLettersCommand.class})
final class DeadLettersCommand {
  /** The {@code --stage} of both subcommands. */
  static final class StageFilter {
    @Option(names = "--stage", paramLabel = "STAGE", description = "Only this stage's.")
    private @Nullable String name;

    /** Accepts the stage and its replicas. */
    Predicate<String> in(Pipeline pipeline) {
      if (name == null) {
        return stage -> true;
      }
      String chosen = pipeline.stage(name).name();
      return stage -> stage.equals(chosen) || stage.startsWith(chosen + ".");
    }
  }
}
