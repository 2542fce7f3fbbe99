package dev.lakehop.pipeline.parse;

import dev.lakehop.pipeline.Column;
import dev.lakehop.pipeline.ColumnType;
import dev.lakehop.pipeline.ColumnType.Scalar;
import dev.lakehop.pipeline.Suggestion;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Reads a Spark SQL type without starting Spark. */
final class TypeText {
  private static final Pattern TOKEN = Pattern.compile("`(?:[^`]|``)+`|[\\p{L}\\p{N}_]+|\\S");
  private static final Map<String, Scalar> SYNONYMS =
      Map.of(
          "integer", Scalar.INT,
          "long", Scalar.BIGINT,
          "short", Scalar.SMALLINT,
          "byte", Scalar.TINYINT,
          "real", Scalar.FLOAT,
          "timestamp_ltz", Scalar.TIMESTAMP);

  private final String text;
  private final Deque<String> tokens = new ArrayDeque<>();

  private TypeText(String text) {
    this.text = text;
    TOKEN.matcher(text).results().forEach(token -> tokens.add(token.group()));
  }

  /** Reads {@code TYPE [not null]}. */
  static Column column(String name, String text) {
    TypeText reader = new TypeText(text);
    Column column = reader.field(name);
    if (!reader.tokens.isEmpty()) {
      throw reader.wrong("\"" + reader.tokens.peek() + "\" is not expected there");
    }
    return column;
  }

  private Column field(String name) {
    ColumnType type = type();
    boolean required = skip("not");
    if (required) {
      expect("null");
    }
    return new Column(name, type, !required);
  }

  private ColumnType type() {
    String name = next().toLowerCase(Locale.ROOT);
    return switch (name) {
      case "decimal", "dec", "numeric" -> decimal();
      case "array" -> bracketed(() -> new ColumnType.ArrayOf(type()));
      case "map" -> bracketed(this::map);
      case "struct" -> bracketed(this::struct);
      default -> scalar(name);
    };
  }

  private ColumnType bracketed(Supplier<ColumnType> inside) {
    expect("<");
    ColumnType type = inside.get();
    expect(">");
    return type;
  }

  private ColumnType decimal() {
    if (!skip("(")) {
      return new ColumnType.DecimalOf(10, 0);
    }
    int precision = number();
    int scale = skip(",") ? number() : 0;
    expect(")");
    if (precision < 1 || precision > 38 || scale > precision) {
      throw wrong("a decimal has 1 to 38 digits, and no more than that after the point");
    }
    return new ColumnType.DecimalOf(precision, scale);
  }

  private ColumnType map() {
    ColumnType key = type();
    if (!(key instanceof Scalar || key instanceof ColumnType.DecimalOf)) {
      throw wrong("the key of a map cannot be an array, a map or a struct");
    }
    expect(",");
    return new ColumnType.MapOf(key, type());
  }

  private ColumnType struct() {
    List<Column> fields = new ArrayList<>();
    do {
      String name = next().replaceAll("^`|`$", "").replace("``", "`");
      if (fields.stream().anyMatch(field -> field.name().equalsIgnoreCase(name))) {
        throw wrong("it has two fields named \"" + name + "\"");
      }
      skip(":");
      fields.add(field(name));
    } while (skip(","));
    return new ColumnType.StructOf(List.copyOf(fields));
  }

  private static Scalar scalar(String name) {
    List<String> names = new ArrayList<>();
    for (Scalar scalar : Scalar.values()) {
      if (scalar.name().equalsIgnoreCase(name)) {
        return scalar;
      }
      names.add(scalar.name().toLowerCase(Locale.ROOT));
    }
    Scalar synonym = SYNONYMS.get(name);
    if (synonym == null) {
      names.addAll(List.of("decimal", "array", "map", "struct"));
      throw new IllegalArgumentException(
          "unknown type \"%s\".%s".formatted(name, Suggestion.among(name, names)));
    }
    return synonym;
  }

  private int number() {
    String token = next();
    if (!token.matches("\\d{1,4}")) {
      throw wrong("\"" + token + "\" is not a number");
    }
    return Integer.parseInt(token);
  }

  private String next() {
    if (tokens.isEmpty()) {
      throw wrong("it ends too soon. Inside {braces}, put quotes round a type that has a comma");
    }
    return tokens.remove();
  }

  private boolean skip(String token) {
    boolean present = token.equalsIgnoreCase(tokens.peek());
    if (present) {
      tokens.remove();
    }
    return present;
  }

  private void expect(String token) {
    String found = next();
    if (!found.equalsIgnoreCase(token)) {
      throw wrong("\"%s\" stands where \"%s\" should".formatted(found, token));
    }
  }

  private IllegalArgumentException wrong(String cause) {
    return new IllegalArgumentException("\"%s\" is not a type: %s".formatted(text, cause));
  }
}
