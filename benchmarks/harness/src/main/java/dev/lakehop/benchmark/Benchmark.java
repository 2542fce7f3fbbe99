package dev.lakehop.benchmark;

import dev.lakehop.benchmark.data.Data;
import dev.lakehop.benchmark.process.Broker;
import dev.lakehop.benchmark.process.Failure;
import dev.lakehop.benchmark.process.Programs;
import dev.lakehop.benchmark.timing.Timing;
import dev.lakehop.benchmark.trial.Contender;
import dev.lakehop.benchmark.trial.Figure;
import dev.lakehop.benchmark.trial.Stock;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command {@code benchmarks/run}. */
@Command(
    name = "benchmarks/run",
    description = "Times Lakehop and its peers in turn, and checks each one's output.",
    sortOptions = false,
    showDefaultValues = true)
public final class Benchmark implements Callable<Integer> {
  private enum Format {
    TABLE,
    JSON
  }

  /** The workloads' names. */
  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Workloads.ALL.stream().map(workload -> workload.job().name()).iterator();
    }
  }

  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "WORKLOAD",
      completionCandidates = Names.class,
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description =
          "Any of ${COMPLETION-CANDIDATES}; or all. With none named, the first seven run.")
  private List<String> names = List.of();

  @Option(names = "--format", paramLabel = "FORMAT", description = "table or json.")
  private Format format = Format.TABLE;

  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "Rows of input, in place of the workload's own number.")
  private @Nullable Long rows;

  @Option(names = "--runs", paramLabel = "N", description = "Runs of each system.")
  private int runs = 3;

  @Option(
      names = "--systems",
      paramLabel = "SYSTEM",
      split = ",",
      description = "Which systems to run.")
  private List<Contender> systems = List.of(Contender.values());

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Keep generated files, topics and tables here, and use them again.")
  private @Nullable Path data;

  @Option(names = "--heap", paramLabel = "SIZE", description = "Every system's heap.")
  private String heap = "6g";

  @Option(
      names = "--whole",
      description =
          "Leave start-up and shutdown in rows_per_second, and save the run that measures them.")
  private boolean whole;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] arguments) {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroy)));
    System.exit(
        new CommandLine(new Benchmark())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    List<Workload> workloads =
        names.isEmpty() ? Workloads.MAIN : names.stream().flatMap(this::named).toList();
    if (runs < 1 || (rows != null && rows < 2 * Timing.FEW_ROWS)) {
      throw new ParameterException(
          spec.commandLine(), "--runs must be 1 or more, and --rows 2000 or more");
    }
    Programs programs = new Programs(Path.of(System.getProperty("lakehop.root")), heap);
    Path folder =
        (data == null ? Files.createTempDirectory("lakehop-benchmark") : data).toAbsolutePath();
    try (FileChannel lock = claim(folder);
        Broker broker = new Broker(programs, folder.resolve("kafka"))) {
      Stock stock = new Stock(programs, broker, folder);
      boolean allWell = true;
      for (Workload workload : workloads) {
        allWell &= compare(workload, stock);
      }
      return allWell ? 0 : 1;
    } catch (Failure e) {
      System.err.println("Cannot start the broker: " + e.getMessage());
      return 1;
    } finally {
      if (data == null) {
        FileUtils.deleteDirectory(folder.toFile());
      }
    }
  }

  /** Two benchmarks in one folder would delete each other's topics. */
  private FileChannel claim(Path folder) throws IOException {
    FileChannel lock =
        FileChannel.open(
            Files.createDirectories(folder).resolve("lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE);
    if (lock.tryLock() == null) {
      throw new ParameterException(spec.commandLine(), "Another benchmark is using " + folder);
    }
    return lock;
  }

  private Stream<Workload> named(String name) {
    List<Workload> found =
        Workloads.ALL.stream()
            .filter(workload -> name.equals("all") || workload.job().name().equals(name))
            .toList();
    if (found.isEmpty()) {
      throw new ParameterException(
          spec.commandLine(), "There is no workload \"%s\".".formatted(name));
    }
    return found.stream();
  }

  /** Prints each system's result, and tells whether all of them had one. */
  private boolean compare(Workload workload, Stock stock) {
    boolean allWell = true;
    Result lakehop = null;
    for (Workload.Entrant entrant : workload.entrants()) {
      if (systems.contains(entrant.system())) {
        try {
          Result result = time(workload, entrant, stock);
          System.out.println(format == Format.JSON ? result.json(lakehop) : result.table(lakehop));
          if (entrant.system() == Contender.LAKEHOP) {
            lakehop = result;
          }
        } catch (IOException | RuntimeException e) {
          String cause = e instanceof Failure ? e.getMessage() : e.toString();
          System.err.printf("%s, %s: FAILED: %s%n", workload.job().name(), entrant.system(), cause);
          allWell = false;
        }
      }
    }
    return allWell;
  }

  private Result time(Workload workload, Workload.Entrant entrant, Stock stock) throws IOException {
    Data input = workload.sized(rows);
    List<Map<Figure, Double>> measured = new ArrayList<>();
    for (int run = 1; run <= runs; run++) {
      Map<Figure, Double> figures = workload.measure(stock, entrant.system(), input, whole);
      measured.add(figures);
      Map.Entry<Figure, Double> first = figures.entrySet().iterator().next();
      System.err.printf(
          "%s, %s, run %d of %d: %s %s%n",
          workload.job().name(),
          entrant.system(),
          run,
          runs,
          first.getKey().label(),
          Result.rounded(first.getValue()));
    }
    return new Result(workload.job().name(), entrant, input, measured);
  }
}
