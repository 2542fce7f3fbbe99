package dev.lakehop.writer.design;

import dev.lakehop.pipeline.Write;
import dev.lakehop.streaming.spark.Classic;
import dev.lakehop.streaming.spark.Evaluable;
import dev.lakehop.streaming.spark.Seqs;
import java.util.List;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Resolves a stage's SQL against its topic, into expressions that tasks evaluate row by row. */
final class Queries {
  private final Write stage;
  private final Dataset<Row> topic;

  Queries(Write stage, StructType columns, SparkSession spark) {
    this.stage = stage;
    topic = spark.createDataFrame(List.<Row>of(), columns);
  }

  static Column named(String column) {
    return functions.col("`" + column.replace("`", "``") + "`");
  }

  Expression expression(Column value) {
    return Classic.session(topic.sparkSession()).expression(value);
  }

  /** Reads what the user wrote under a key of the stage: it must give one value for each row. */
  Column parse(String key, String sql) {
    try {
      Column parsed = functions.expr(sql);
      if (topic.select(parsed).queryExecution().analyzed() instanceof Project plan
          && plan.child() instanceof LocalRelation
          && plan.output().size() == 1
          && plan.deterministic()
          && !SubqueryExpression.hasSubquery((Expression) plan.projectList().head())) {
        return parsed;
      }
    } catch (Exception e) {
      // Scala throws AnalysisException without declaring it.
      String cause = e instanceof AnalysisException known ? known.getSimpleMessage() : e.toString();
      throw stage.mistake(
          key, "\"%s\": %s".formatted(sql, cause.strip().lines().findFirst().orElse("")));
    }
    throw stage.mistake(key, "\"%s\" must give one value from the row alone".formatted(sql));
  }

  StructField describe(Column column) {
    return topic.select(column).schema().apply(0);
  }

  List<Expression> bind(List<Column> columns) {
    Project plan =
        (Project)
            Evaluable.of(topic.select(columns.toArray(Column[]::new)).queryExecution().analyzed());
    var input = package$.MODULE$.AttributeSeq(plan.child().output());
    return Seqs.list(plan.projectList()).stream()
        .<Expression>map(named -> BindReferences.bindReference((Expression) named, input, false))
        .toList();
  }
}
