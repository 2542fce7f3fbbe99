package dev.lakehop.aggregate.plan;

import static java.util.stream.Collectors.joining;

import dev.lakehop.pipeline.Location;
import dev.lakehop.streaming.spark.Classic;
import dev.lakehop.streaming.spark.Seqs;
import dev.lakehop.streaming.sql.Statements;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.ExecuteImmediateQuery;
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
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.Tuple2;
import scala.jdk.javaapi.CollectionConverters;
import scala.jdk.javaapi.OptionConverters;

/**
 * A stage's SQL: any temporary views, then the query. Paths in it are relative to the pipeline
 * file.
 */
public record SqlScript(String text, Path folder, String topic, SparkSession spark) {
  private static final Set<String> TEXT_FORMATS = Set.of("csv", "json");
  private static final Set<String> OTHER_FORMATS = Set.of("parquet", "orc", "text");

  public LogicalPlan analyze(LogicalPlan rows) throws ParseException {
    Classic.frame(spark, rows).createOrReplaceTempView("`" + topic.replace('.', '_') + "`");
    List<LogicalPlan> statements = new ArrayList<>();
    // An error's line counts from the top of the script.
    StringBuilder linesAbove = new StringBuilder();
    for (String statement : Statements.of(text)) {
      statements.add(locate(spark.sessionState().sqlParser().parsePlan(linesAbove + statement)));
      linesAbove.append(statement.replaceAll("[^\n]+", ""));
    }
    if (statements.isEmpty() || isCommand(statements.getLast())) {
      throw new Refusal("the SQL must end with a query, such as SELECT");
    }
    LogicalPlan query = statements.removeLast();
    statements.forEach(this::prepare);
    return Classic.frame(spark, query).queryExecution().analyzed();
  }

  private static boolean isCommand(LogicalPlan statement) {
    return Plans.any(
        statement,
        node ->
            node instanceof Command
                || node instanceof ParsedStatement
                || node instanceof ExecuteImmediateQuery
                || node instanceof CreateView);
  }

  private void prepare(LogicalPlan statement) {
    if (statement instanceof CreateTempViewUsing view) {
      file(
              view.provider(),
              CollectionConverters.asJava(view.options()),
              OptionConverters.toJava(view.userSpecifiedSchema()))
          .createOrReplaceTempView(view.tableIdent().quotedString());
    } else if (statement instanceof CreateViewCommand view) {
      // Kept as a plan and not as text, so that it sees the paths and names as they are set here.
      Classic.frame(
          spark,
          view.copy(
              view.name(),
              view.userSpecifiedColumns(),
              view.comment(),
              view.collation(),
              view.properties(),
              Option.empty(),
              view.plan(),
              false,
              true,
              view.viewType(),
              view.viewSchemaMode(),
              false,
              view.referredTempFunctions()));
    } else {
      throw new Refusal("only CREATE TEMPORARY VIEW may come before the query");
    }
  }

  private Dataset<Row> file(
      String format, Map<String, String> given, Optional<StructType> columns) {
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.putAll(given);
    options.computeIfPresent("path", (key, path) -> Location.of(path, folder).qualified());
    if (TEXT_FORMATS.contains(format.toLowerCase(Locale.ROOT))) {
      return Classic.frame(
          spark, new LookupFile(format.equalsIgnoreCase("csv"), options, columns, spark).table());
    }
    return spark.read().format(format).options(options).schema(columns.orElse(null)).load();
  }

  /** Reads each {@code csv.`file`}, and finds the view of a topic that has dots in its name. */
  private LogicalPlan locate(LogicalPlan statement) {
    return Plans.rewrite(
        statement,
        node -> {
          if (node instanceof UnresolvedRelation table) {
            return locateTable(table);
          }
          if (node instanceof UnresolvedWith with) {
            var named =
                Seqs.list(with.cteRelations()).stream()
                    .map(cte -> new Tuple2<>(cte._1(), (SubqueryAlias) locate(cte._2())))
                    .toList();
            return with.copy(with.child(), Seqs.of(named), with.allowRecursion());
          }
          return node.mapExpressions(whole ->
              Plans.rewrite(
                  whole,
                  part ->
                      part instanceof SubqueryExpression inner
                          ? inner.withNewPlan(locate(inner.plan()))
                          : part));
        });
  }

  private LogicalPlan locateTable(UnresolvedRelation table) {
    List<String> name = Seqs.list(table.multipartIdentifier());
    if (String.join(".", name).equalsIgnoreCase(topic)) {
      return table.copy(Seqs.of(List.of(topic.replace('.', '_'))), table.options(), false);
    }
    String format = name.get(0).toLowerCase(Locale.ROOT);
    return name.size() == 2 && (TEXT_FORMATS.contains(format) || OTHER_FORMATS.contains(format))
        ? file(format, Map.of("path", name.get(1)), Optional.empty()).queryExecution().analyzed()
        : table;
  }

  /** The words alone: no comments, no spacing, and one letter case outside strings. */
  public String withoutLayout() {
    return Statements.words(text)
        .map(word ->
            word.endsWith("'") || word.endsWith("\"") || word.contains("/")
                ? word
                : word.toLowerCase(Locale.ROOT))
        .collect(joining(" "));
  }
}
