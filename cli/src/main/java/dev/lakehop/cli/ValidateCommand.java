package dev.lakehop.cli;

import static java.util.stream.Collectors.joining;

import dev.lakehop.pipeline.InvalidPipeline;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Problem;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.parse.PipelineFile;
import dev.lakehop.streaming.host.Checks;
import dev.lakehop.streaming.host.PipelineOption;
import dev.lakehop.streaming.host.Services;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "validate",
    description = "Reports every mistake in the pipeline file, its SQL included. Needs no broker.",
    footer = "%nExample:%n  lakehop validate -f pipeline.yaml")
final class ValidateCommand implements Runnable {
  @Mixin private PipelineOption file;

  @Override
  public void run() {
    Pipeline pipeline = checked(file.file());
    System.err.printf(
        "%s is in order: %s.%n",
        file.file(), pipeline.stages().stream().map(Stage::title).collect(joining(", ")));
  }

  /** The pipeline, if neither the file nor any of its stages has a mistake. */
  static Pipeline checked(Path path) {
    PipelineFile read = PipelineFile.read(path);
    Pipeline pipeline = read.partial();
    Services services = Services.installed();
    List<Problem> problems = new ArrayList<>(read.problems());
    problems.addAll(
        new Checks(services, pipeline, services.localSpark(pipeline)).of(pipeline.stages()));
    if (!problems.isEmpty()) {
      throw new InvalidPipeline(problems);
    }
    return pipeline;
  }
}
