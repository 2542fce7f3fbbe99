package dev.lakehop.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lakehop.pipeline.parse.JsonSchema;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
    name = "schema",
    description = "Prints the JSON Schema of the pipeline file, for an editor.",
    footer = "%nExample:%n  lakehop schema > pipeline.schema.json")
final class SchemaCommand implements Callable<Integer> {
  @Override
  public Integer call() throws JsonProcessingException {
    System.out.println(
        new ObjectMapper()
            .writerWithDefaultPrettyPrinter()
            .writeValueAsString(JsonSchema.generate()));
    return 0;
  }
}
