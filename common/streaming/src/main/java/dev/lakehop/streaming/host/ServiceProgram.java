package dev.lakehop.streaming.host;

import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.UsageException;
import dev.lakehop.streaming.stage.Service;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A service's own program: one stage in one process. */
@Command(
    name = "lakehop-service",
    mixinStandardHelpOptions = true,
    description = "Runs one stage of a pipeline against the broker that its \"kafka\" block names.",
    footer = "%nExample:%n  lakehop-service intake -f pipeline.yaml --http 8480")
public final class ServiceProgram implements Runnable {
  private final Services services;

  @Mixin private PipelineOption file;
  @Mixin private RunOptions options;

  @Parameters(
      arity = "0..1",
      paramLabel = "STAGE",
      description = "The stage. It may be left out if it is the only one of this service's kind.")
  private @Nullable String name;

  private ServiceProgram(Service<?> service) {
    services = Services.of(service);
  }

  /** Runs the service's program, and gives its exit status. */
  public static int run(Service<?> service, String... arguments) {
    return Program.run(new ServiceProgram(service), arguments);
  }

  @Override
  public void run() {
    Pipeline pipeline = file.load();
    List<Stage> stages =
        name != null
            ? List.of(pipeline.stage(name))
            : pipeline.stages().stream().filter(services::runs).toList();
    if (stages.size() != 1) {
      throw new UsageException(
          "the pipeline has %d stages for this service. Name one".formatted(stages.size()));
    }
    if (pipeline.kafka().isEmpty()) {
      throw new UsageException(
          "a service needs the pipeline's \"kafka\" block. For the embedded broker, use: lakehop run");
    }
    options.run(services, pipeline, stages, pipeline::kafka);
  }
}
