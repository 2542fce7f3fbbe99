package dev.lakehop.streaming.metrics;

import dev.lakehop.streaming.spark.Sessions;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import java.util.List;

/** The metrics of the process that drives the stages. */
public final class ProcessMeters {
  private ProcessMeters() {}

  public static void register(MeterRegistry registry, Tags labels) {
    List.<MeterBinder>of(
            new JvmMemoryMetrics(labels),
            new JvmGcMetrics(labels),
            new JvmThreadMetrics(labels),
            new ProcessorMetrics(labels),
            new FileDescriptorMetrics(labels),
            new UptimeMetrics(labels))
        .forEach(binder -> binder.bindTo(registry));
    Gauge.builder("lakehop.executors", ProcessMeters::executors)
        .description("Spark executors outside this process")
        .tags(labels)
        .register(registry);
  }

  private static int executors() {
    return Sessions.running()
        .filter(spark -> !spark.isLocal())
        .map(spark -> spark.getExecutorIds().size())
        .orElse(0);
  }
}
