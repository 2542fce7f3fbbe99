package dev.lakehop.cli;

import dev.lakehop.broker.EmbeddedBroker;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.TestCase;
import dev.lakehop.pipeline.UsageException;
import dev.lakehop.pipeline.parse.TestCaseFile;
import dev.lakehop.streaming.host.PipelineOption;
import dev.lakehop.streaming.host.Services;
import dev.lakehop.streaming.host.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "test",
    description =
        "Runs the cases in the folder \"tests\" beside the pipeline. It touches none of the pipeline's topics, files or tables.",
    footer = "%nExample:%n  lakehop test tests/revenue.yaml")
final class TestCommand implements Callable<Integer> {
  @Mixin private PipelineOption file;

  @Parameters(paramLabel = "CASE", description = "The files of the cases to run (default: all).")
  private List<Path> chosen = List.of();

  @Override
  public Integer call() throws IOException {
    Pipeline pipeline = file.load();
    List<TestCase> cases =
        (chosen.isEmpty() ? allCases() : chosen)
            .stream().map(path -> TestCaseFile.read(path, pipeline)).toList();
    Supplier<SparkSession> spark = Services.installed().localSpark(pipeline);
    // Spark and the broker each take seconds to start. A failure here is met again by the first
    // case.
    var _ = CompletableFuture.supplyAsync(spark, task -> new Thread(task, "spark-start").start());
    int failed = 0;
    try (Scratch scratch = Scratch.create("test");
        EmbeddedBroker broker =
            EmbeddedBroker.join(
                scratch.folder().resolve("broker"), new EmbeddedBroker.Settings(0, false))) {
      for (TestCase test : cases) {
        Path folder = Files.createTempDirectory(scratch.folder(), "case");
        List<String> differences =
            CaseRun.differences(
                test, Sandbox.of(pipeline, test.stage(), folder, broker.clientProperties()), spark);
        System.out.println((differences.isEmpty() ? "ok      " : "FAILED  ") + test.line().file());
        differences.forEach(difference -> System.out.println("  " + Terminal.harmless(difference)));
        failed += differences.isEmpty() ? 0 : 1;
      }
    }
    System.out.printf("%s passed, %s failed%n", cases.size() - failed, failed);
    return failed == 0 ? 0 : 1;
  }

  private List<Path> allCases() throws IOException {
    Path folder = file.file().resolveSibling("tests");
    try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
      List<Path> cases =
          files.filter(path -> path.toString().matches(".*\\.ya?ml")).sorted().toList();
      if (cases.isEmpty()) {
        throw new UsageException(
            "there is no case in %s. docs/testing.md shows how to write one".formatted(folder));
      }
      return cases;
    }
  }
}
