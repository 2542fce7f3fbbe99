package dev.lakehop.writer.hudi;

import dev.lakehop.pipeline.InvalidPipeline;
import dev.lakehop.pipeline.Write;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The options that have not yet been understood. Names are patterns, in which a dot is a dot. */
final class GivenOptions {
  private static final String NUMBER = "[1-9]\\d{0,8}|1\\d{9}";
  private static final String FLAG = "true|false";

  private final Write stage;
  private final Map<String, String> left;

  GivenOptions(Write stage) {
    this.stage = stage;
    left = new LinkedHashMap<>(stage.to() instanceof Write.Hudi hudi ? hudi.options() : Map.of());
  }

  Map<String, String> texts(String names) {
    return take(names, "(?s).*", "text");
  }

  Map<String, String> numbers(String names) {
    return take(names, NUMBER, "a whole number from 1 to 1999999999");
  }

  Map<String, String> flags(String names) {
    return take(names, FLAG, "true or false");
  }

  Optional<String> choice(String names, String choices) {
    return first(take(hudi(names), choices, "one of " + choices.replace("|", ", ")));
  }

  Optional<String> name(String names) {
    return first(take(hudi(names), "\\w+", "letters, digits and underscores"));
  }

  boolean flag(String names, boolean usual) {
    return first(flags(hudi(names))).map(Boolean::valueOf).orElse(usual);
  }

  int number(String names, int usual) {
    return first(numbers(hudi(names))).map(Integer::valueOf).orElse(usual);
  }

  private static String hudi(String names) {
    return "hoodie.(" + names + ")";
  }

  private static Optional<String> first(Map<String, String> taken) {
    return taken.values().stream().findFirst();
  }

  private Map<String, String> take(String names, String values, String expected) {
    Map<String, String> taken = new LinkedHashMap<>(left);
    taken.keySet().removeIf(key -> !key.matches(names.replace(".", "\\.")));
    taken.forEach((key, value) -> {
      if (!value.matches("(?i)" + values)) {
        throw mistake(key, "must be " + expected);
      }
      left.remove(key);
    });
    return taken;
  }

  void refuseTheRest() {
    left.forEach((key, value) -> {
      if (!FixedOptions.agree((Write.Hudi) stage.to(), key, value)) {
        throw mistake(key, "is refused: " + FixedOptions.reason(key));
      }
    });
  }

  private InvalidPipeline mistake(String key, String cause) {
    return stage.mistake("to.options", "option \"%s\" %s".formatted(key, cause));
  }
}
