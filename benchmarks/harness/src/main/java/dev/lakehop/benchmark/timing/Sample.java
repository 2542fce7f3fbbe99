package dev.lakehop.benchmark.timing;

import java.util.List;

/** Measured values, in rising order. */
public record Sample(List<Double> values) {
  public Sample {
    values = values.stream().sorted().toList();
  }

  /** The value that this share of them does not pass, between two neighbours if need be. */
  public double quantile(double share) {
    double place = share * (values.size() - 1);
    double below = values.get((int) place);
    return below + (values.get((int) Math.ceil(place)) - below) * (place - Math.floor(place));
  }

  public double median() {
    return quantile(0.5);
  }
}
