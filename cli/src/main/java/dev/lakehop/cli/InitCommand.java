package dev.lakehop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.pipeline.UsageException;
import dev.lakehop.streaming.host.Terminal;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.apache.commons.lang3.StringUtils;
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

  @Option(
      names = "--encoding",
      paramLabel = "CHARSET",
      description = "That of the files, such as windows-1252 or UTF-16 (default: UTF-8).")
  private Charset encoding = UTF_8;

  @Override
  public Integer call() throws IOException {
    if (sample == null) {
      Map<String, String> files = new LinkedHashMap<>();
      for (String name : List.of("pipeline.yaml", "tests/revenue.yaml", "tests/store.yaml")) {
        files.put(name, Shop.example(name));
      }
      write(files);
      sayWhatNext("the shop's orders, as JSON lines", "orders");
      return 0;
    }
    Starter starter = Starter.of(sample, encoding);
    write(Map.of("pipeline.yaml", starter.pipeline(), "tests/store.yaml", starter.testCase()));
    String columns = String.join(", ", starter.sample().columns().fieldNames());
    sayWhatNext(
        "files with the columns " + StringUtils.abbreviate(Terminal.harmless(columns), 200),
        starter.name());
    for (String warning : starter.sample().warnings()) {
      System.err.println(Terminal.harmless("In %s, %s".formatted(sample, warning)));
    }
    return 0;
  }

  private void sayWhatNext(String input, String table) throws IOException {
    Path pipeline = folder.resolve("pipeline.yaml");
    String option = Files.isSameFile(folder, Path.of("")) ? "" : " -f " + shellWord(pipeline);
    System.err.printf(
        "Wrote %s, for %s.%nPut files in %s, and then:%n  lakehop run --drain%s%n  lakehop sql%s \"SELECT * FROM %s LIMIT 10\"%n",
        pipeline, input, folder.resolve("inbox"), option, option, table);
  }

  private void write(Map<String, String> files) throws IOException {
    for (String name : new TreeSet<>(files.keySet())) {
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
