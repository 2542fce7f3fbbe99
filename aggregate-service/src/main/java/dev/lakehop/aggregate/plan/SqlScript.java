package dev.lakehop.aggregate.plan;

import static java.util.stream.Collectors.joining;

import dev.lakehop.pipeline.Location;
import dev.lakehop.streaming.spark.Seqs;
import dev.lakehop.streaming.sql.Statements;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.CreateView;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ParsedStatement;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.execution.command.CreateViewCommand;
import org.apache.spark.sql.execution.datasources.CreateTempViewUsing;
import scala.Option;
import scala.Tuple2;
import scala.jdk.javaapi.CollectionConverters;

/**
 * A stage's SQL: any temporary views, then the query. Paths in it are relative to the pipeline
 * file.
 */
public record SqlScript(String text, Path folder) {
  private static final Set<String> FILE_FORMATS = Set.of("csv", "json", "parquet", "orc", "text");

  /** Spark's own defaults turn a bad value into null, and misread a doubled quote. */
  private static final Map<String, String> STRICT_READING =
      Map.of("mode", "FAILFAST", "escape", "\"");

  public LogicalPlan analyze(SparkSession spark, String topic, LogicalPlan rows)
      throws ParseException {
    Dataset.ofRows(spark, rows).createOrReplaceTempView("`" + topic.replace('.', '_') + "`");
    List<LogicalPlan> statements = new ArrayList<>();
    // An error's line counts from the top of the script.
    StringBuilder linesAbove = new StringBuilder();
    for (String statement : Statements.of(text)) {
      statements.add(
          locate(spark.sessionState().sqlParser().parsePlan(linesAbove + statement), topic));
      linesAbove.append(statement.replaceAll("[^\n]+", ""));
    }
    if (statements.isEmpty() || isCommand(statements.get(statements.size() - 1))) {
      throw new Refusal("the SQL must end with a query, such as SELECT");
    }
    LogicalPlan query = statements.remove(statements.size() - 1);
    statements.forEach(statement -> Dataset.ofRows(spark, preparation(statement)));
    return Dataset.ofRows(spark, query).queryExecution().analyzed();
  }

  private static boolean isCommand(LogicalPlan statement) {
    return Plans.any(
        statement,
        node ->
            node instanceof Command
                || node instanceof ParsedStatement
                || node instanceof CreateView);
  }

  private LogicalPlan preparation(LogicalPlan statement) {
    if (statement instanceof CreateTempViewUsing view) {
      Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      options.putAll(STRICT_READING);
      options.putAll(CollectionConverters.asJava(view.options()));
      options.computeIfPresent("path", (key, path) -> Location.of(path, folder).qualified());
      return view.copy(
          view.tableIdent(),
          view.userSpecifiedSchema(),
          true,
          false,
          view.provider(),
          scala.collection.immutable.Map.from(CollectionConverters.asScala(options)));
    }
    if (statement instanceof CreateViewCommand view) {
      // Kept as a plan and not as text, so that it sees the paths and names as they are set here.
      return view.copy(
          view.name(),
          view.userSpecifiedColumns(),
          view.comment(),
          view.properties(),
          Option.empty(),
          view.plan(),
          false,
          true,
          view.viewType(),
          false,
          view.referredTempFunctions());
    }
    throw new Refusal("only CREATE TEMPORARY VIEW may come before the query");
  }

  /** Anchors {@code csv.`file`}, and finds the view of a topic that has dots in its name. */
  private LogicalPlan locate(LogicalPlan statement, String topic) {
    return Plans.rewrite(
        statement,
        node -> {
          if (node instanceof UnresolvedRelation table) {
            return table.copy(
                Seqs.of(locate(Seqs.list(table.multipartIdentifier()), topic)),
                table.options(),
                false);
          }
          if (node instanceof UnresolvedWith with) {
            var named =
                Seqs.list(with.cteRelations()).stream()
                    .map(cte -> new Tuple2<>(cte._1(), (SubqueryAlias) locate(cte._2(), topic)))
                    .toList();
            return with.copy(with.child(), Seqs.of(named));
          }
          return node.mapExpressions(
              whole ->
                  Plans.rewrite(
                      whole,
                      part ->
                          part instanceof SubqueryExpression inner
                              ? inner.withNewPlan(locate(inner.plan(), topic))
                              : part));
        });
  }

  private List<String> locate(List<String> name, String topic) {
    if (String.join(".", name).equalsIgnoreCase(topic)) {
      return List.of(topic.replace('.', '_'));
    }
    return name.size() == 2 && FILE_FORMATS.contains(name.get(0).toLowerCase(Locale.ROOT))
        ? List.of(name.get(0), Location.of(name.get(1), folder).qualified())
        : name;
  }

  /** The words alone: no comments, no spacing, and one letter case outside strings. */
  public String withoutLayout() {
    return Statements.words(text)
        .map(
            word ->
                word.endsWith("'") || word.endsWith("\"") || word.contains("/")
                    ? word
                    : word.toLowerCase(Locale.ROOT))
        .collect(joining(" "));
  }
}
