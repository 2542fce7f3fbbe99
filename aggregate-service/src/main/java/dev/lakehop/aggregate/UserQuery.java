package dev.lakehop.aggregate;

import dev.lakehop.aggregate.plan.Result;
import dev.lakehop.aggregate.plan.SqlScript;
import dev.lakehop.pipeline.Aggregate;
import dev.lakehop.pipeline.Pipeline;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** The two ways to write a query. */
sealed interface UserQuery {
  static UserQuery of(Aggregate stage, Pipeline pipeline, SparkSession spark) {
    if (stage.query() instanceof Aggregate.Sql sql) {
      return new Sql(new SqlScript(sql.text(), pipeline.folder()), stage.from().topic(), spark);
    }
    String name = ((Aggregate.TransformClass) stage.query()).className();
    return new Code(UserClasses.create(stage, "transform", name, Transform.class, pipeline));
  }

  /** The analysed plan of the query over these rows. */
  LogicalPlan over(Dataset<Row> rows) throws Exception;

  /** What must stay the same for the state to stay valid. */
  String text(LogicalPlan plan) throws IOException;

  private static Dataset<Row> visible(Dataset<Row> rows) {
    return rows.drop(Result.PRESENT);
  }

  /** Spark SQL, in which the topic is a view. */
  record Sql(SqlScript script, String topic, SparkSession spark) implements UserQuery {
    @Override
    public LogicalPlan over(Dataset<Row> rows) throws Exception {
      return script.analyze(spark, topic, visible(rows).queryExecution().analyzed());
    }

    @Override
    public String text(LogicalPlan plan) {
      return script.withoutLayout();
    }
  }

  /** A user's class. */
  record Code(Transform transform) implements UserQuery {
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
                  "");
      if (!shown.matches("(?s).*(UDF|Object|TypedFilter).*")) {
        return shown;
      }
      String file = "/" + transform.getClass().getName().replace('.', '/') + ".class";
      try (InputStream code = transform.getClass().getResourceAsStream(file)) {
        return shown + DigestUtils.sha256Hex(code);
      }
    }
  }
}
