package dev.lakehop.cli;

import dev.lakehop.ingest.sample.Sample;
import dev.lakehop.pipeline.UsageException;
import dev.lakehop.streaming.spark.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "init",
    description =
        "Writes a pipeline that runs as it is: the shop, or one with the columns of a sample file.",
    footer = "%nExample:%n  lakehop init weather --from seattle-weather.csv")
final class InitCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "DIR",
      description = "Where to write it (default: here).")
  private Path folder = Path.of("");

  @Option(
      names = "--from",
      paramLabel = "SAMPLE",
      description = "A CSV, JSON or Parquet file like those to come.")
  private @Nullable Path sample;

  @Override
  public Integer call() throws IOException {
    Map<String, String> files = new LinkedHashMap<>();
    String table = "orders";
    if (sample == null) {
      for (String name : List.of("pipeline.yaml", "tests/revenue.yaml", "tests/store.yaml")) {
        files.put(name, Shop.example(name));
      }
    } else {
      Starter starter =
          Starter.of(sample, Sample.of(sample, () -> Sessions.start("init", Map.of())));
      files.put("pipeline.yaml", starter.pipeline());
      files.put("tests/store.yaml", starter.testCase());
      table = starter.name();
    }
    write(files);
    Path pipeline = folder.resolve("pipeline.yaml");
    String option = Files.isSameFile(folder, Path.of("")) ? "" : " -f " + shellWord(pipeline);
    System.err.printf(
        "Wrote %s. Put files in %s, and then:%n  lakehop run --drain%s%n  lakehop sql%s \"SELECT * FROM %s LIMIT 10\"%n",
        pipeline, folder.resolve("inbox"), option, option, table);
    return 0;
  }

  private void write(Map<String, String> files) throws IOException {
    for (String name : files.keySet()) {
      if (Files.exists(folder.resolve(name))) {
        throw new UsageException(
            "%s is there already, and nothing was written. Name another folder"
                .formatted(folder.resolve(name)));
      }
    }
    Files.createDirectories(folder.resolve("inbox"));
    Files.createDirectories(folder.resolve("tests"));
    for (Map.Entry<String, String> file : files.entrySet()) {
      Files.writeString(
          folder.resolve(file.getKey()), file.getValue(), StandardOpenOption.CREATE_NEW);
    }
  }

  private static String shellWord(Path path) {
    String text = path.toString();
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
