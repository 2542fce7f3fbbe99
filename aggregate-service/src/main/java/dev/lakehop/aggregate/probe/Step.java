package dev.lakehop.aggregate.probe;

import dev.lakehop.aggregate.plan.Plans;
import dev.lakehop.streaming.spark.Seqs;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Generator;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.Nondeterministic;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.expressions.SafeProjection;
import org.apache.spark.sql.types.DataType;
import scala.Function1;
import scala.collection.Iterator;
import scala.collection.Iterator$;

/**
 * One operator of a {@link RowProbe}, with all below it. Its expressions are bound to its input.
 */
interface Step extends Serializable {
  /** The operator, compiled. */
  interface Rows {
    /** Hands over the rows that come of one row of the topic. */
    void from(InternalRow source, Consumer<InternalRow> out);
  }

  Rows open(Tally tally);

  static Step source() {
    return tally -> (source, out) -> out.accept(source);
  }

  /** Gives one row for each list of expressions. */
  static Step project(Step below, List<List<Expression>> projections) {
    return tally -> {
      Rows rows = below.open(tally);
      List<UnaryOperator<InternalRow>> compiled = projections.stream().map(Step::compile).toList();
      return (source, out) ->
          rows.from(
              source, row -> compiled.forEach(projection -> out.accept(projection.apply(row))));
    };
  }

  static UnaryOperator<InternalRow> compile(List<Expression> expressions) {
    var projection = SafeProjection.create(Seqs.of(expressions));
    projection.initialize(0);
    return projection::apply;
  }

  static BasePredicate compile(Expression condition) {
    BasePredicate predicate = Predicate.create(condition);
    predicate.initialize(0);
    return predicate;
  }

  static Step filter(Step below, Expression condition) {
    return tally -> {
      Rows rows = below.open(tally);
      BasePredicate test = compile(condition);
      return (source, out) ->
          rows.from(
              source,
              row -> {
                if (test.eval(row)) {
                  out.accept(row);
                }
              });
    };
  }

  /** Gives each generated row joined to the right of its input. */
  static Step generate(Step below, Expression generator, boolean outer, int width) {
    return tally -> {
      Rows rows = below.open(tally);
      Plans.parts(generator)
          .filter(Nondeterministic.class::isInstance)
          .forEach(part -> ((Nondeterministic) part).initialize(0));
      return (source, out) ->
          rows.from(
              source,
              row -> {
                var generated = ((Generator) generator).eval(row).iterator();
                if (outer && !generated.hasNext()) {
                  out.accept(new JoinedRow(row, new GenericInternalRow(width)));
                }
                while (generated.hasNext()) {
                  out.accept(new JoinedRow(row, generated.next()));
                }
              });
    };
  }

  /** Calls the code of a flatMap or mapPartitions with each row's object alone. */
  static Step flatMap(
      Step below, Function1<Iterator<Object>, Iterator<Object>> code, DataType input) {
    return tally -> {
      Rows rows = below.open(tally);
      // Code that fails with no row at all fails the task, since no record is to blame.
      code.apply(Iterator$.MODULE$.empty()).size();
      return (source, out) ->
          rows.from(
              source,
              row -> {
                Iterator<Object> made = code.apply(Iterator$.MODULE$.single(row.get(0, input)));
                while (made.hasNext()) {
                  out.accept(new GenericInternalRow(new Object[] {made.next()}));
                }
              });
    };
  }

  static Step union(List<Step> branches) {
    return tally -> {
      List<Rows> all = branches.stream().map(branch -> branch.open(tally)).toList();
      return (source, out) -> all.forEach(rows -> rows.from(source, out));
    };
  }

  /** Lets through the rows whose state is open; {@code end} gives the time at which it closes. */
  static Step state(Step below, Expression end) {
    return tally -> {
      Rows rows = below.open(tally);
      return (source, out) ->
          rows.from(
              source,
              row -> {
                if (!(end.eval(row) instanceof Long micros) || tally.reach(micros)) {
                  out.accept(row);
                }
              });
    };
  }
}
