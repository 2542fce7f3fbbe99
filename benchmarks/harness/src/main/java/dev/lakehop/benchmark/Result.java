package dev.lakehop.benchmark;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakehop.benchmark.data.Data;
import dev.lakehop.benchmark.timing.Sample;
import dev.lakehop.benchmark.trial.Figure;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** One system's runs of one workload. */
record Result(
    String workload, Workload.Entrant entrant, Data data, List<Map<Figure, Double>> runs) {
  /** The figures that every run has. */
  private Map<Figure, Sample> samples() {
    Map<Figure, Sample> samples = new EnumMap<>(Figure.class);
    for (Figure figure : Figure.values()) {
      if (runs.stream().allMatch(run -> run.containsKey(figure))) {
        samples.put(figure, new Sample(runs.stream().map(run -> run.get(figure)).toList()));
      }
    }
    return samples;
  }

  private static OptionalDouble ratio(Figure figure, Sample peer, @Nullable Result lakehop) {
    Sample ours = lakehop == null ? null : lakehop.samples().get(figure);
    return ours == null ? OptionalDouble.empty() : figure.ratio(ours.median(), peer.median());
  }

  /** One line. With Lakehop's result to compare, it has the ratios too. */
  String json(@Nullable Result lakehop) {
    ObjectNode line = JsonNodeFactory.instance.objectNode();
    ObjectNode ranges = line.objectNode();
    ObjectNode ratios = line.objectNode();
    line.put("workload", workload).put("system", entrant.system().toString());
    samples()
        .forEach((figure, sample) -> {
          line.put(figure.label(), rounded(sample.median()));
          ranges
              .putArray(figure.label())
              .add(rounded(sample.quantile(0)))
              .add(rounded(sample.quantile(1)));
          ratio(figure, sample, lakehop)
              .ifPresent(ratio -> ratios.put(figure.label(), rounded(ratio)));
        });
    line.put("guarantee", entrant.guarantee())
        .put("rows", data.rows())
        .put("keys", data.keys())
        .put("runs", runs.size());
    line.set("range", ranges);
    if (!ratios.isEmpty()) {
      line.set("ratio", ratios);
    }
    return line.toString();
  }

  /** A heading, and a line for each figure. */
  String table(@Nullable Result lakehop) {
    StringBuilder text =
        new StringBuilder(
            String.format(
                Locale.ROOT,
                "%s, %,d rows: %s (%s)%n",
                workload,
                data.rows(),
                entrant.system(),
                entrant.guarantee()));
    samples()
        .forEach((figure, sample) -> {
          String range = rounded(sample.quantile(0)) + " to " + rounded(sample.quantile(1));
          String ratio =
              ratio(figure, sample, lakehop).stream()
                  .mapToObj(times -> String.format(Locale.ROOT, "Lakehop %.2fx", times))
                  .collect(joining());
          text.append(
                  "  %-22s %9s   %-20s %s"
                      .formatted(figure.label(), rounded(sample.median()), range, ratio)
                      .stripTrailing())
              .append('\n');
        });
    return text.toString();
  }

  /** Four digits, with no exponent. */
  static BigDecimal rounded(double value) {
    return new BigDecimal(
        new BigDecimal(value, new MathContext(4)).stripTrailingZeros().toPlainString());
  }
}
