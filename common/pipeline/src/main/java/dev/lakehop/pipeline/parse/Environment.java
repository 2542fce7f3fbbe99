package dev.lakehop.pipeline.parse;

import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in references to the environment. A doubled dollar sign begins no reference. */
record Environment(Map<String, String> variables) {
  private static final Pattern REFERENCE =
      Pattern.compile("\\$\\$\\{|\\$\\{([A-Za-z_]\\w*)(?::-([^}]*))?}");

  String expand(String text) {
    return REFERENCE.matcher(text).replaceAll(found -> Matcher.quoteReplacement(valueOf(found)));
  }

  private String valueOf(MatchResult reference) {
    String name = reference.group(1);
    if (name == null) {
      return "${";
    }
    String value = variables.get(name);
    String fallback = reference.group(2);
    if (fallback != null && (value == null || value.isEmpty())) {
      return fallback;
    }
    if (value == null) {
      throw new IllegalArgumentException(
          "the environment variable %s is not set. Set it, or write ${%s:-default}"
              .formatted(name, name));
    }
    return value;
  }
}
