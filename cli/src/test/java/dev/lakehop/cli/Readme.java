package dev.lakehop.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;

/** What the README tells a user to type. */
final class Readme {
  private Readme() {}

  /** The one fenced block that holds this text. */
  static String blockWith(String text) throws IOException {
    List<String> found = blocks("\\w+").stream().filter(block -> block.contains(text)).toList();
    assertThat(found).hasSize(1);
    return found.get(0);
  }

  static List<String> blocks(String language) throws IOException {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(Files.readString(Shell.ROOT.resolve("README.md")))
        .results()
        .map(block -> block.group(1))
        .toList();
  }
}
