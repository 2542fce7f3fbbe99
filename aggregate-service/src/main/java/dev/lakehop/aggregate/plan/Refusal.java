package dev.lakehop.aggregate.plan;

import dev.lakehop.pipeline.Suggestion;
import dev.lakehop.streaming.stage.Failures;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Why a query cannot run, and what would work. */
public final class Refusal extends RuntimeException {
  private static final List<String> MADE_BY_SPARK = List.of("window", "session_window");

  public Refusal(String message) {
    super(message);
  }

  /** Like {@link #explain(Exception)}, with advice if the query names what its topic lacks. */
  public static String explain(Exception failure, String topic, StructType columns) {
    if (failure instanceof AnalysisException spark) {
      String kind = String.valueOf(spark.getCondition());
      Map<String, String> details = spark.getMessageParameters();
      if (kind.startsWith("UNRESOLVED_COLUMN")) {
        return unresolved(details, topic, columns);
      }
      if (kind.equals("TABLE_OR_VIEW_NOT_FOUND")) {
        return "no table \"%s\". The query sees its topic as `%s`"
            .formatted(unquoted(details.get("relationName")), topic);
      }
    }
    return failure instanceof Refusal || failure instanceof AnalysisException
        ? explain(failure)
        : "the query could not be built: " + explain(failure);
  }

  /** One line for the user, from our refusal, Spark's, or a failure of the user's own code. */
  static String explain(Exception failure) {
    if (failure instanceof Refusal) {
      return String.valueOf(failure.getMessage());
    }
    if (!(failure instanceof AnalysisException spark)) {
      return Failures.describe(failure);
    }
    String sentence =
        spark
            .message()
            .lines()
            .findFirst()
            .orElse("")
            .replaceAll("^\\[[A-Z_.0-9]+] |#\\d+L?|[.;]+$", "");
    return spark instanceof ParseException && spark.line().isDefined()
        ? "%s (line %s of the SQL)".formatted(sentence, spark.line().get())
        : sentence;
  }

  /** Beside a lookup table or above a subquery, the query sees other columns than its topic's. */
  private static String unresolved(Map<String, String> details, String topic, StructType columns) {
    String name = unquoted(details.get("objectName"));
    List<String> nearest =
        Stream.ofNullable(details.get("proposal"))
            .flatMap(names -> Stream.of(names.split("`, `")))
            .map(qualified -> unquoted(qualified.replaceFirst(".*`\\.`", "")))
            .filter(column -> !MADE_BY_SPARK.contains(column))
            .distinct()
            .toList();
    List<String> declared = List.of(columns.fieldNames());
    if (declared.containsAll(nearest) && !declared.contains(name)) {
      return noColumn(name, topic, columns);
    }
    return "no column \"%s\" where the query uses it.".formatted(name)
        + (nearest.isEmpty() ? "" : " The nearest are: " + String.join(", ", nearest) + ".");
  }

  public static String noColumn(String name, String topic, StructType columns) {
    return "no column \"%s\" in topic \"%s\".%s"
        .formatted(name, topic, Suggestion.among(name, List.of(columns.fieldNames())));
  }

  private static String unquoted(@Nullable String name) {
    return String.valueOf(name).replace("`", "");
  }
}
