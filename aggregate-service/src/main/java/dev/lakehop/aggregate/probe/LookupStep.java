package dev.lakehop.aggregate.probe;

import dev.lakehop.streaming.spark.Seqs;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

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
