package dev.lakehop.lake.sql;

import static java.util.stream.Collectors.joining;

import dev.lakehop.lake.read.HudiTable;
import dev.lakehop.pipeline.UsageException;
import dev.lakehop.streaming.spark.Seqs;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.QuotingUtils;

/** Hudi's table functions, answered as its views are. Its own take times as plain text. */
final class TableFunctions {
  private final SparkSession spark;
  private final Function<String, LogicalPlan> analyzer;

  /** With something that resolves a query, and opens the tables that it names. */
  TableFunctions(SparkSession spark, Function<String, LogicalPlan> analyzer) {
    this.spark = spark;
    this.analyzer = analyzer;
  }

  void register() {
    register(
        "hudi_table_changes",
        3,
        List.of(HudiView.FORMAT, HudiView.BEGIN, HudiView.END),
        "a table or path, 'latest_state' or 'cdc', a begin time, and perhaps an end time");
    register(
        "hudi_query",
        2,
        List.of(HudiView.TYPE),
        "a table or path, and 'snapshot' or 'read_optimized'");
  }

  /** The arguments after the first are these options of a view. */
  private void register(String name, int fewest, List<String> options, String usage) {
    spark
        .sessionState()
        .tableFunctionRegistry()
        .createOrReplaceTempFunction(
            name,
            given -> {
              List<Expression> arguments = Seqs.list(given);
              if (arguments.size() < fewest
                  || arguments.size() > 1 + options.size()
                  || !arguments.stream().allMatch(CommitTimes::isConstant)) {
                throw new UsageException("%s takes %s".formatted(name, usage));
              }
              return call(arguments, options);
            },
            "built-in");
  }

  private LogicalPlan call(List<Expression> arguments, List<String> names) {
    HudiTable table = table(text(arguments.get(0), ZoneOffset.UTC));
    Map<String, String> options = new HashMap<>(Map.of(HudiView.TYPE, "incremental"));
    for (int i = 1; i < arguments.size(); i++) {
      options.put(names.get(i - 1), text(arguments.get(i), table.timeline().clock().zone()));
    }
    return new HudiView(spark, table, options).rows().queryExecution().analyzed();
  }

  private String text(Expression argument, ZoneId zone) {
    return new Constants(spark, zone)
        .text(argument)
        .orElseThrow(() -> new UsageException("an argument of a Hudi function cannot be null"));
  }

  private HudiTable table(String name) {
    if (name.contains("/")) {
      return HudiView.open(spark, name);
    }
    String quoted =
        Stream.of(name.split("\\.", -1)).map(QuotingUtils::quoteIdentifier).collect(joining("."));
    return Seqs.list(analyzer.apply("TABLE " + quoted).collectLeaves()).stream()
        .flatMap(leaf -> HudiView.pathOf(leaf).stream())
        .findFirst()
        .map(path -> HudiView.open(spark, path))
        .orElseThrow(() -> new UsageException("\"%s\" is not a Hudi table".formatted(name)));
  }
}
