package dev.lakehop.benchmark;

import static java.util.Objects.requireNonNull;

import dev.lakehop.benchmark.check.Check;
import dev.lakehop.benchmark.data.Data;
import dev.lakehop.benchmark.timing.Timing;
import dev.lakehop.benchmark.trial.Contender;
import dev.lakehop.benchmark.trial.Figure;
import dev.lakehop.benchmark.trial.Job;
import dev.lakehop.benchmark.trial.Stock;
import dev.lakehop.benchmark.trial.Trial;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job, how it is timed and checked, and who runs it.
 *
 * @param rows how many it has unless told otherwise
 * @param data its input, for a number of rows
 */
record Workload(
    Job job,
    Timing timing,
    long rows,
    LongFunction<Data> data,
    List<Check> checks,
    List<Entrant> peers) {
  /** A system, with its delivery guarantee for this job. */
  record Entrant(Contender system, String guarantee) {}

  /** Lakehop, then its peers. */
  List<Entrant> entrants() {
    return Stream.concat(Stream.of(new Entrant(Contender.LAKEHOP, "exactly once")), peers.stream())
        .toList();
  }

  /**
   * More rows would only make a measurement of delay take longer, so it can only be made smaller.
   */
  Data sized(@Nullable Long wanted) {
    if (wanted == null) {
      return data.apply(rows);
    }
    return data.apply(timing.measuresThroughput() ? wanted : Math.min(wanted, rows));
  }

  /**
   * One checked run.
   *
   * @param whole whether the rate is of the whole process, with no fixed cost taken off
   */
  Map<Figure, Double> measure(Stock stock, Contender system, Data input, boolean whole)
      throws IOException {
    Map<Figure, Double> figures = run(stock, system, input, checks);
    if (timing.measuresThroughput()) {
      double seconds = seconds(figures);
      long timed = input.rows();
      if (!whole) {
        double fixed = seconds(run(stock, system, data.apply(Timing.FEW_ROWS), List.of()));
        if (seconds - fixed >= 1) {
          figures.put(Figure.FIXED_SECONDS, fixed);
          seconds -= fixed;
          timed -= Timing.FEW_ROWS;
        } else {
          System.err.println(
              "Too few rows to tell work from start-up: this rate is the whole process's.");
        }
      }
      figures.put(Figure.ROWS_PER_SECOND, timed / seconds);
    }
    return figures;
  }

  private Map<Figure, Double> run(Stock stock, Contender system, Data input, List<Check> wanted)
      throws IOException {
    try (Trial trial = new Trial(stock, job, system, input)) {
      timing.run(trial);
      for (Check check : wanted) {
        check.verify(trial);
      }
      return trial.figures();
    }
  }

  private static double seconds(Map<Figure, Double> figures) {
    return requireNonNull(figures.get(Figure.PROCESS_SECONDS));
  }
}
