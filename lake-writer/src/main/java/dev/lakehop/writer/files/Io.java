package dev.lakehop.writer.files;

import java.io.IOException;
import java.io.UncheckedIOException;

/** Runs file operations where a checked exception cannot be thrown. */
public final class Io {
  /** An operation with a result. */
  public interface Read<T> {
    T get() throws IOException;
  }

  /** An operation with none. */
  public interface Step {
    void run() throws IOException;
  }

  private Io() {}

  public static <T> T get(Read<T> read) {
    try {
      return read.get();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void run(Step step) {
    get(() -> {
      step.run();
      return true;
    });
  }
}
