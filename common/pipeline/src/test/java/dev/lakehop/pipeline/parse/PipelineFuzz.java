package dev.lakehop.pipeline.parse;

import dev.lakehop.pipeline.InvalidPipeline;
import dev.lakehop.pipeline.Pipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A target of {@code fuzz/run}: any file is a pipeline, or is refused with its lines. */
public final class PipelineFuzz {
  private static Path file;

  private PipelineFuzz() {}

  public static void fuzzerInitialize() throws IOException {
    file = Files.createTempFile("pipeline", ".yaml");
    file.toFile().deleteOnExit();
  }

  public static void fuzzerTestOneInput(byte[] content) throws IOException {
    try {
      Pipeline pipeline =
          PipelineFile.read(Files.write(file, content), Map.of("A", "1")).pipeline();
      if (pipeline.inFlowOrder().size() != pipeline.stages().size()) {
        throw new AssertionError("a stage has no place in the flow");
      }
    } catch (InvalidPipeline refusal) {
      if (!refusal.getMessage().startsWith(file + ":")) {
        throw new AssertionError("the refusal names no line", refusal);
      }
    }
  }
}
