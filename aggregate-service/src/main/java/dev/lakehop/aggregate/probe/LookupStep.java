package dev.lakehop.aggregate.probe;

import static dev.lakehop.aggregate.probe.Binding.bind;
import static dev.lakehop.aggregate.probe.Binding.columns;
import static dev.lakehop.aggregate.probe.Binding.concat;
import static dev.lakehop.aggregate.probe.Binding.project;

import dev.lakehop.aggregate.plan.Lookups;
import dev.lakehop.aggregate.plan.Plans;
import dev.lakehop.streaming.spark.Seqs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.planning.ExtractEquiJoinKeys;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/**
 * A join of the stream with a table, as a step of the probe. The condition sees the stream's
 * columns and then the table's, and so do the rows that come out.
 */
record LookupStep(
    Step below,
    Broadcast<List<InternalRow>> table,
    int tableWidth,
    List<Expression> streamKey,
    List<Expression> tableKey,
    Expression condition,
    boolean keepsMatched,
    boolean keepsUnmatched)
    implements Step {

  static Step of(Join join, Step below, SparkSession spark) {
    boolean streamLeft = join.left().isStreaming();
    List<Attribute> stream = columns(streamLeft ? join.left() : join.right());
    LogicalPlan table = streamLeft ? join.right() : join.left();
    String type = join.joinType().toString();
    List<Expression> output = new ArrayList<>(columns(join));
    if (join.joinType() instanceof ExistenceJoin) {
      // An outer join with a mark on the table's rows, which is null where there is no match.
      Alias mark = Plans.alias(Literal.TrueLiteral(), "found");
      List<NamedExpression> marked = new ArrayList<>(columns(table));
      marked.add(mark);
      table = new Project(Seqs.of(marked), table);
      output.set(output.size() - 1, new IsNotNull(mark.toAttribute()));
    }
    var keys = ExtractEquiJoinKeys.unapply(join);
    List<Expression> left = keys.isEmpty() ? List.of() : Seqs.list(keys.get()._2());
    List<Expression> right = keys.isEmpty() ? List.of() : Seqs.list(keys.get()._3());
    List<Attribute> both = concat(stream, columns(table));
    Step joined =
        new LookupStep(
            below,
            JavaSparkContext.fromSparkContext(spark.sparkContext())
                .broadcast(Lookups.collect(table, spark)),
            table.output().size(),
            bind(streamLeft ? left : right, stream),
            bind(streamLeft ? right : left, columns(table)),
            bind(join.condition().isEmpty() ? Literal.TrueLiteral() : join.condition().get(), both),
            !type.equals("LeftAnti"),
            !(join.joinType() instanceof InnerLike) && !type.equals("LeftSemi"));
    return project(joined, output, both);
  }

  @Override
  public Rows open(Tally tally) {
    Rows rows = below.open(tally);
    UnsafeProjection ofStream = UnsafeProjection.create(Seqs.<Expression>of(streamKey));
    UnsafeProjection ofTable = UnsafeProjection.create(Seqs.<Expression>of(tableKey));
    Map<UnsafeRow, List<InternalRow>> index =
        table.value().stream().collect(Collectors.groupingBy(row -> ofTable.apply(row).copy()));
    BasePredicate test = Step.compile(condition);
    return (source, out) ->
        rows.from(
            source,
            row -> {
              List<JoinedRow> matches =
                  index.getOrDefault(ofStream.apply(row), List.of()).stream()
                      .map(other -> new JoinedRow(row, other))
                      .filter(test::eval)
                      .toList();
              if (keepsMatched) {
                matches.forEach(out);
              }
              if (keepsUnmatched && matches.isEmpty()) {
                out.accept(new JoinedRow(row, new GenericInternalRow(tableWidth)));
              }
            });
  }
}
