package dev.lakehop.aggregate;

import dev.lakehop.pipeline.Aggregate;
import dev.lakehop.pipeline.Location;
import dev.lakehop.pipeline.Output;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.streaming.stage.Failures;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.ForeachWriter;

/** Loads a user's classes from the pipeline's {@code jars}. */
final class UserClasses {
  private static final Map<List<Location>, ClassLoader> LOADERS = new ConcurrentHashMap<>();

  private UserClasses() {}

  /** An instance of the class that the stage names at {@code key}. */
  static <T> T create(Aggregate stage, String key, String name, Class<T> type, Pipeline pipeline) {
    ClassLoader loader = show(stage, key, pipeline);
    try {
      Class<?> found = Class.forName(name, true, loader);
      if (!type.isAssignableFrom(found)) {
        throw stage.mistake(key, "class %s is no %s".formatted(name, type.getName()));
      }
      return type.cast(found.getConstructor().newInstance());
    } catch (ClassNotFoundException e) {
      throw stage.mistake(
          key, "no class %s. Name the jar that holds it under \"jars\"".formatted(name));
    } catch (InvocationTargetException | LinkageError e) {
      throw stage.mistake(key, "class %s cannot be made: %s".formatted(name, Failures.describe(e)));
    } catch (ReflectiveOperationException e) {
      throw stage.mistake(
          key,
          "class %s must be public, with a public constructor that takes nothing".formatted(name));
    }
  }

  /** Lets this thread run a transform that another has built. */
  static void showToSpark(Aggregate stage, Pipeline pipeline) {
    if (stage.query() instanceof Aggregate.TransformClass) {
      show(stage, "transform", pipeline);
    }
  }

  /** Spark finds a query's classes through the thread that starts it. */
  private static ClassLoader show(Aggregate stage, String key, Pipeline pipeline) {
    ClassLoader loader = LOADERS.computeIfAbsent(pipeline.jars(), jars -> loader(stage, key, jars));
    Thread.currentThread().setContextClassLoader(loader);
    return loader;
  }

  static void checkSink(Aggregate stage, Pipeline pipeline) {
    if (stage.to() instanceof Output.ToForeach foreach) {
      create(stage, "to.foreach", foreach.className(), ForeachWriter.class, pipeline);
    }
  }

  private static ClassLoader loader(Aggregate stage, String key, List<Location> jars) {
    List<URL> urls = new ArrayList<>();
    for (Location jar : jars) {
      try {
        Path file =
            jar.local()
                .filter(Files::exists)
                .orElseThrow(() ->
                    stage.mistake(
                        key, "\"jars\" names %s, which is no file on this machine".formatted(jar)));
        urls.add(file.toUri().toURL());
      } catch (MalformedURLException e) {
        throw new UncheckedIOException(e);
      }
    }
    return new URLClassLoader(urls.toArray(URL[]::new), UserClasses.class.getClassLoader());
  }
}
