package dev.lakehop.writer.design;

import dev.lakehop.lake.table.TableColumns;
import dev.lakehop.streaming.codec.Shape;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * All that a task needs to turn a topic's record into a change of the table. The expressions are
 * bound to the topic's columns.
 *
 * @param cells the values of a row as the files hold it
 * @param partitionValues in the order of the layout's partitions
 */
public record RowPlan(
    Shape topic,
    ZoneId zone,
    TableColumns table,
    Layout layout,
    List<Expression> cells,
    List<Expression> partitionValues,
    @Nullable Expression deleteWhen)
    implements Serializable {
  /** Whether the table's key is the topic's. */
  public boolean sharesKey() {
    return topic.keyed() && Set.copyOf(topic.key()).equals(Set.copyOf(table.key()));
  }
}
