package dev.lakehop.pipeline.parse;

import java.util.function.UnaryOperator;

/** Names that end up in Kafka's topic names and in paths. */
final class Names {
  private Names() {}

  /** A pipeline's or a stage's name. It has no dot, since dots join these into longer names. */
  static String plain(String name) {
    if (!name.matches("[A-Za-z0-9_][A-Za-z0-9_-]{0,79}")) {
      throw new IllegalArgumentException(
          "\"%s\" cannot be a name. Use up to 80 letters, digits, _ and -".formatted(name));
    }
    return name;
  }

  static String topic(String name) {
    if (!name.matches("[A-Za-z0-9._-]{1,249}") || name.matches("\\.\\.?")) {
      throw new IllegalArgumentException(
          "\"%s\" cannot name a topic. Use letters, digits, '.', _ and -".formatted(name));
    }
    return name;
  }

  /** Checks the key of an entry. */
  static void check(Value entry, UnaryOperator<String> rule) {
    try {
      String _ = rule.apply(entry.key());
    } catch (IllegalArgumentException e) {
      entry.complain(String.valueOf(e.getMessage()));
    }
  }
}
