package dev.lakehop.streaming.metrics;

import dev.lakehop.pipeline.Pipeline;
import io.micrometer.core.instrument.Tags;

/** The labels that every metric has. */
public final class Labels {
  private Labels() {}

  public static Tags of(Pipeline pipeline, String stage, String service) {
    return Tags.of("pipeline", pipeline.name(), "stage", stage, "service", service);
  }
}
