package dev.lakehop.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/** A temporary folder that is deleted after use. */
record Scratch(Path folder) implements AutoCloseable {
  static Scratch create(String purpose) throws IOException {
    return new Scratch(Files.createTempDirectory("lakehop-" + purpose + "-"));
  }

  @Override
  public void close() throws IOException {
    FileUtils.deleteDirectory(folder.toFile());
  }
}
