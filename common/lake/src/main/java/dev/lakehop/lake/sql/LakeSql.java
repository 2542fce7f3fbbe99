package dev.lakehop.lake.sql;

import static java.util.Objects.requireNonNull;

import dev.lakehop.lake.read.HudiTable;
import dev.lakehop.lake.read.Layout;
import dev.lakehop.lake.read.QuietSizing;
import dev.lakehop.pipeline.Suggestion;
import dev.lakehop.pipeline.UsageException;
import dev.lakehop.streaming.spark.Classic;
import dev.lakehop.streaming.sql.Statements;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ShowTables;
import org.apache.spark.sql.catalyst.plans.logical.ShowViews;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.datasources.CreateTempViewUsing;
import scala.jdk.javaapi.CollectionConverters;

/** Spark SQL in which Hudi's incremental views and commit times mean what they seem to. */
public final class LakeSql {
  private static final Set<String> HUDI = Set.of("hudi", "org.apache.hudi");

  private final SparkSession spark;
  private final Map<String, Supplier<Dataset<Row>>> offered =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** The views that a script makes stay in the session. */
  public LakeSql(SparkSession spark) {
    this.spark = spark;
    new TableFunctions(spark, query -> checked(() -> analyzed(query))).register();
  }

  /**
   * A table's rows under their declared names, with Hudi's own columns first if they are wanted.
   */
  public Dataset<Row> table(HudiTable table, boolean withMeta) {
    Dataset<Row> rows = HudiView.snapshot(spark, table, table.timeline().latest());
    Layout layout = table.layout().orElseThrow();
    return withMeta
        ? rows
        : rows.selectExpr(
            Stream.of(layout.columns().fieldNames())
                .map(QuotingUtils::quoteIdentifier)
                .toArray(String[]::new));
  }

  /** Offers tables by name. Each is opened when a statement first uses it. */
  public void offer(Set<String> names, Function<String, Dataset<Row>> open) {
    names.forEach(name -> offered.put(name, () -> open.apply(name)));
  }

  /** Runs the script's statements in turn, and gives the rows of the last. */
  public Dataset<Row> run(String script) {
    List<String> statements = Statements.of(script);
    if (statements.isEmpty()) {
      throw new UsageException("the query is empty");
    }
    if (script.toLowerCase(Locale.ROOT).contains("hudi")) {
      QuietSizing.start();
    }
    return spark.withActive(() -> {
      Dataset<Row> last = spark.emptyDataFrame();
      for (String statement : statements) {
        last = checked(() -> execute(statement));
      }
      return last;
    });
  }

  private Dataset<Row> execute(String statement) throws AnalysisException {
    LogicalPlan parsed = spark.sessionState().sqlParser().parsePlan(statement);
    if (parsed instanceof CreateTempViewUsing view
        && HUDI.contains(view.provider().toLowerCase(Locale.ROOT))) {
      Dataset<Row> rows = HudiView.of(spark, CollectionConverters.asJava(view.options())).rows();
      String name = QuotingUtils.quoteIdentifier(view.tableIdent().table());
      if (view.global()) {
        rows.createOrReplaceGlobalTempView(name);
      } else if (view.replace()) {
        rows.createOrReplaceTempView(name);
      } else {
        rows.createTempView(name);
      }
      return spark.emptyDataFrame();
    }
    if (parsed instanceof ShowTables || parsed instanceof ShowViews) {
      List.copyOf(offered.keySet()).forEach(this::open);
    }
    return Classic.frame(spark, CommitTimes.respell(spark, analyzed(statement)));
  }

  private LogicalPlan analyzed(String statement) throws AnalysisException {
    // Parsed for each try, since a plan remembers which rules found nothing in it.
    LogicalPlan parsed = spark.sessionState().sqlParser().parsePlan(statement);
    try {
      return spark.sessionState().executePlan(parsed, CommandExecutionMode.SKIP()).analyzed();
    } catch (Exception e) {
      if (!(e instanceof AnalysisException wrong)
          || !"TABLE_OR_VIEW_NOT_FOUND".equals(wrong.getCondition())) {
        throw e;
      }
      String quoted = requireNonNull(wrong.getMessageParameters().get("relationName"));
      String name = quoted.substring(1, quoted.length() - 1).replace("``", "`");
      if (!offered.containsKey(name)) {
        throw new UsageException(
            "there is no table \"%s\".%s"
                .formatted(name.replace("`", ""), Suggestion.among(name, offered.keySet())));
      }
      open(name);
      return analyzed(statement);
    }
  }

  private void open(String name) {
    String quoted = QuotingUtils.quoteIdentifier(name);
    Supplier<Dataset<Row>> table = requireNonNull(offered.remove(name));
    if (!spark.catalog().tableExists(quoted)) {
      table.get().createOrReplaceTempView(quoted);
    }
  }

  private interface Statement<T> {
    T run() throws AnalysisException;
  }

  private static <T> T checked(Statement<T> statement) {
    try {
      return statement.run();
    } catch (AnalysisException e) {
      throw new UsageException(e.getSimpleMessage().strip());
    }
  }
}
