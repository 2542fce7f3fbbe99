package dev.lakehop.lake.read;

import com.google.common.collect.AbstractIterator;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** One pass over things that are read from files. Each is valid until the next is asked for. */
public interface Pass<T> extends AutoCloseable {
  /** Null at the end. */
  @Nullable T next();

  @Override
  default void close() {}

  /** What a thing becomes, or null to leave it out. */
  interface Step<T, U> {
    @Nullable U apply(T thing);
  }

  static <T> Pass<T> of(Iterator<? extends T> things) {
    return () -> things.hasNext() ? things.next() : null;
  }

  static <T> Pass<T> of(Iterator<? extends T> things, Runnable closer) {
    return new Pass<>() {
      @Override
      public @Nullable T next() {
        return things.hasNext() ? things.next() : null;
      }

      @Override
      public void close() {
        closer.run();
      }
    };
  }

  /** The passes one after another. Each is opened when the one before it has ended. */
  static <S, T> Pass<T> each(Iterator<S> sources, Function<S, Pass<T>> open) {
    return new Pass<>() {
      private Pass<T> current = () -> null;

      @Override
      public @Nullable T next() {
        T thing = current.next();
        while (thing == null) {
          close();
          if (!sources.hasNext()) {
            return null;
          }
          current = open.apply(sources.next());
          thing = current.next();
        }
        return thing;
      }

      @Override
      public void close() {
        current.close();
        current = () -> null;
      }
    };
  }

  /** This pass, and then one that is opened at its end. */
  default Pass<T> then(Supplier<Pass<T>> next) {
    return each(List.<Supplier<Pass<T>>>of(() -> this, next).iterator(), Supplier::get);
  }

  default <U> Pass<U> map(Step<T, U> step) {
    Pass<T> source = this;
    return new Pass<>() {
      @Override
      public @Nullable U next() {
        for (T thing = source.next(); thing != null; thing = source.next()) {
          U result = step.apply(thing);
          if (result != null) {
            return result;
          }
        }
        return null;
      }

      @Override
      public void close() {
        source.close();
      }
    };
  }

  default Pass<T> peek(Consumer<T> action) {
    return map(thing -> {
      action.accept(thing);
      return thing;
    });
  }

  default void drain(Consumer<T> action) {
    try (Pass<T> all = this) {
      for (T thing = all.next(); thing != null; thing = all.next()) {
        action.accept(thing);
      }
    }
  }

  /** For a task to hand to Spark. The pass is closed when the task ends. */
  default Iterator<T> inTask() {
    Pass<T> source = this;
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> source.close());
    return new AbstractIterator<>() {
      @Override
      protected T computeNext() {
        T thing = source.next();
        return thing == null ? endOfData() : thing;
      }
    };
  }
}
