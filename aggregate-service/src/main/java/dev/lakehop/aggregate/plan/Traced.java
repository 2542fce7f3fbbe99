package dev.lakehop.aggregate.plan;

import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/**
 * Part of a plan, and which of its columns identify a row.
 *
 * @param key absent if none do; an empty list if there is just one row
 * @param present a column that is not true in a delete, if there can be any
 * @param grouped whether its rows are updates, each in place of an earlier one
 */
record Traced(
    LogicalPlan plan, Optional<List<Attribute>> key, @Nullable Attribute present, boolean grouped) {
  Traced at(LogicalPlan node) {
    return new Traced(node, key, present, grouped);
  }
}
