package dev.lakehop.aggregate.plan;

import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.spark.Seqs;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A query as it is run, and what its topic holds.
 *
 * @param present the ordinal of the column that is not true in a delete, or -1
 */
public record Result(LogicalPlan plan, Shape shape, int present) {
  /** The name of the hidden column that tells rows from deletes. */
  public static final String PRESENT = "__lakehop_present";

  /** Works out the key, and turns a row that leaves the result into a delete. */
  public static Result of(LogicalPlan query, Shape input, OutputMode mode, boolean needsKey) {
    boolean readsUpdates = input.content() == Shape.Content.UPDATES;
    if (readsUpdates) {
      requireRowByRow(query, mode);
    }
    boolean updates =
        readsUpdates || (!mode.equals(OutputMode.Append()) && Plans.any(query, Plans::isGrouping));
    Traced traced = new KeyTrace(input, mode, needsKey).trace(query);
    List<Attribute> columns = new ArrayList<>(Seqs.list(traced.plan().output()));
    columns.removeIf(column -> column.name().equals(PRESENT));
    StructType schema =
        new StructType(
            columns.stream()
                .map(c -> DataTypes.createStructField(c.name(), c.dataType().asNullable(), true))
                .toArray(StructField[]::new));
    List<String> key =
        traced.key().orElse(List.of()).stream()
            .map(part ->
                columns.stream().filter(part::semanticEquals).findFirst().orElseThrow().name())
            .distinct()
            .toList();
    Shape shape =
        new Shape(
            schema,
            key,
            updates && traced.key().isPresent() ? Shape.Content.UPDATES : Shape.Content.EVENTS,
            true);
    if (traced.present() == null) {
      return new Result(traced.plan(), shape, -1);
    }
    int present = columns.size();
    columns.add(traced.present());
    return new Result(new Project(Seqs.of(columns), traced.plan()), shape, present);
  }

  private static void requireRowByRow(LogicalPlan query, OutputMode mode) {
    if (Plans.any(query, Plans::keepsState)) {
      throw new Refusal(
          "its topic holds updates, each in place of an earlier row, so grouping them would count rows"
              + " twice. Group the events that they were made from, or write the topic to a table and"
              + " query that");
    }
    if (!mode.equals(OutputMode.Update())) {
      throw new Refusal(
          "its topic holds updates, so its results are updates too. Use \"mode: update\"");
    }
  }
}
