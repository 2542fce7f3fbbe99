package dev.lakehop.streaming.host;

import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.parse.PipelineFile;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The {@code -f} of every command. */
public final class PipelineOption {
  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "The pipeline file (default: pipeline.yaml).")
  private Path file = Path.of("pipeline.yaml");

  public Path file() {
    return file;
  }

  public Pipeline load() {
    return PipelineFile.read(file).pipeline();
  }
}
