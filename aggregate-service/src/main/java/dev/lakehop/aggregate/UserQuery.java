package dev.lakehop.aggregate;

import static java.util.stream.Collectors.joining;

import dev.lakehop.aggregate.plan.Plans;
import dev.lakehop.aggregate.plan.Result;
import dev.lakehop.aggregate.plan.SqlScript;
import dev.lakehop.pipeline.Aggregate;
import dev.lakehop.pipeline.Location;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.streaming.spark.Seqs;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.ZipFile;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;

/** The two ways to write a query. */
sealed interface UserQuery {
  static UserQuery of(Aggregate stage, Pipeline pipeline, SparkSession spark) {
    if (stage.query() instanceof Aggregate.Sql sql) {
      return new Sql(new SqlScript(sql.text(), pipeline.folder(), stage.from().topic(), spark));
    }
    String name = ((Aggregate.TransformClass) stage.query()).className();
    return new Code(
        UserClasses.create(stage, "transform", name, Transform.class, pipeline), pipeline.jars());
  }

  /** The analysed plan of the query over these rows. */
  LogicalPlan over(Dataset<Row> rows) throws Exception;

  /** What must stay the same for the state to stay valid. */
  String text(LogicalPlan plan) throws IOException;

  private static Dataset<Row> visible(Dataset<Row> rows) {
    return rows.drop(Result.PRESENT);
  }

  /** Spark SQL, in which the topic is a view. */
  record Sql(SqlScript script) implements UserQuery {
    @Override
    public LogicalPlan over(Dataset<Row> rows) throws Exception {
      return script.analyze(visible(rows).queryExecution().analyzed());
    }

    @Override
    public String text(LogicalPlan plan) {
      return script.withoutLayout();
    }
  }

  /** A user's class. */
  record Code(Transform transform, List<Location> jars) implements UserQuery {
    @Override
    public LogicalPlan over(Dataset<Row> rows) {
      return transform.apply(visible(rows)).queryExecution().analyzed();
    }

    /** The plan, less what differs from run to run. A plan does not show a function's body. */
    @Override
    public String text(LogicalPlan plan) throws IOException {
      String shown =
          plan.treeString(false, false, Integer.MAX_VALUE, false)
              .replaceAll(
                  "#\\d+L?|(?<=\\b(rand|randn|uuid|shuffle)\\()[^)]*|\\S*(Lambda|@\\p{XDigit}+)\\S*|(?<=lambda [a-z])_\\d+",
                  "")
              .replaceAll("(?<=EventTimeWatermark )[-\\p{XDigit}]{36}, ", "");
      String constants =
          Plans.nodes(plan)
              .flatMap(node -> Seqs.list(node.expressions()).stream())
              .flatMap(Plans::parts)
              .filter(
                  part -> part instanceof Literal && part.dataType().equals(DataTypes.StringType))
              .map(Expression::sql)
              .collect(joining(","));
      return shown
          + constants
          + (shown.matches("(?s).*(UDF|Object|TypedFilter).*") ? classesOfJars() : "");
    }

    private String classesOfJars() throws IOException {
      Set<String> classes = new TreeSet<>();
      for (Location jar : jars) {
        try (ZipFile archive = new ZipFile(jar.text())) {
          archive.stream()
              .filter(entry -> entry.getName().endsWith(".class"))
              .forEach(entry -> classes.add(entry.getName() + entry.getCrc()));
        }
      }
      return classes.toString();
    }
  }
}
