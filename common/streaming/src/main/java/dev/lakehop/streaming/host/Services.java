package dev.lakehop.streaming.host;

import com.google.common.base.Suppliers;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.UsageException;
import dev.lakehop.streaming.spark.Sessions;
import dev.lakehop.streaming.stage.Service;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.slf4j.LoggerFactory;

/** The services that a program carries. */
public record Services(List<Service<?>> all) {
  public static Services of(Service<?>... services) {
    return new Services(List.of(services));
  }

  /** Every service on the class path. */
  public static Services installed() {
    List<Service<?>> found = new ArrayList<>();
    for (Service<?> service : ServiceLoader.load(Service.class)) {
      found.add(service);
    }
    return new Services(List.copyOf(found));
  }

  public boolean runs(Stage stage) {
    return all.stream().anyMatch(service -> service.kind().isInstance(stage));
  }

  public Service<?> of(Stage stage) {
    return all.stream()
        .filter(service -> service.kind().isInstance(stage))
        .findFirst()
        .orElseThrow(() -> new UsageException(stage.title() + " belongs to another service"));
  }

  /** The Spark properties that the services of these stages need. */
  public Map<String, String> sparkSettings(List<? extends Stage> stages) {
    Map<String, String> settings = new HashMap<>();
    stages.forEach(stage -> settings.putAll(of(stage).sparkSettings()));
    return settings;
  }

  /** Starts Spark, when it is first called, to run these stages. */
  public Supplier<SparkSession> spark(Pipeline pipeline, List<? extends Stage> stages) {
    // Spark starts beside other work, and SLF4J complains if two threads are the first to log.
    LoggerFactory.getILoggerFactory();
    return lazily(pipeline, Sessions.settings(pipeline, stages, sparkSettings(stages)));
  }

  /** Likewise for a command that looks at the pipeline. It runs here, wherever the stages do. */
  public Supplier<SparkSession> localSpark(Pipeline pipeline) {
    Map<String, String> settings =
        Sessions.settings(pipeline, List.of(), sparkSettings(pipeline.stages()));
    settings.remove("spark.master");
    return lazily(pipeline, settings);
  }

  private static Supplier<SparkSession> lazily(Pipeline pipeline, Map<String, String> settings) {
    return Suppliers.memoize(() -> Sessions.start(pipeline.name(), settings));
  }
}
