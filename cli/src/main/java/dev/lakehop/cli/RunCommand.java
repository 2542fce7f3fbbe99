package dev.lakehop.cli;

import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.UsageException;
import dev.lakehop.pipeline.parse.PipelineFile;
import dev.lakehop.streaming.host.PipelineOption;
import dev.lakehop.streaming.host.RunOptions;
import dev.lakehop.streaming.host.Services;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    description = "Runs the stages named, or all.",
    footer = "%nExample:%n  lakehop run intake store --drain")
final class RunCommand implements Runnable {
  @Mixin private PipelineOption file;
  @Mixin private RunOptions options;

  @Parameters(paramLabel = "STAGE", description = "The stages to run.")
  private List<String> names = List.of();

  @Override
  public void run() {
    PipelineFile read = PipelineFile.read(file.file());
    // With any mistake in the file, those in its queries are reported too.
    Pipeline pipeline =
        read.problems().isEmpty() ? read.pipeline() : ValidateCommand.checked(file.file());
    List<Stage> stages =
        names.isEmpty()
            ? pipeline.stages()
            : names.stream().distinct().map(pipeline::stage).toList();
    if (stages.isEmpty()) {
      throw new UsageException(file.file() + " has no stage to run");
    }
    try (Connection broker = new Connection(pipeline)) {
      options.run(Services.installed(), pipeline, stages, broker::properties);
    }
  }
}
