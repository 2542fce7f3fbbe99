package dev.lakehop.cli;

import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.parse.PipelineFile;
import dev.lakehop.streaming.spark.Sessions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the commands that only read tables take from a pipeline file, which they can do without. */
final class TableOptions {
  private static final Path DEFAULT = Path.of("pipeline.yaml");

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description =
          "The pipeline file, for its tables and Spark properties (default: pipeline.yaml, if it is there).")
  private @Nullable Path file;

  Optional<Pipeline> pipeline() {
    return Optional.ofNullable(file)
        .or(() -> Optional.of(DEFAULT).filter(Files::exists))
        .map(path -> PipelineFile.read(path).pipeline());
  }

  static Map<String, String> settings(Optional<Pipeline> pipeline, Map<String, String> needed) {
    return pipeline.map(found -> Sessions.settings(found, List.of(), needed)).orElse(needed);
  }
}
