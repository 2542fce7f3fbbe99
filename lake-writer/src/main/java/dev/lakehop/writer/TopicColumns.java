package dev.lakehop.writer;

import dev.lakehop.lake.table.TableColumns;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.Write;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.ledger.LedgerTail;
import dev.lakehop.streaming.ledger.Notes;
import dev.lakehop.streaming.ledger.StageId;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.writer.design.Design;
import dev.lakehop.writer.design.Head;
import dev.lakehop.writer.design.RowPlan;
import dev.lakehop.writer.publish.LakeTable;
import java.util.HashMap;
import java.util.Map;

/**
 * Keeps a table's columns in step with a derived topic's, which can change while the stage runs.
 */
final class TopicColumns implements AutoCloseable {
  private final Write stage;
  private final StageContext context;
  private final LakeTable table;
  private final Map<StageId, LedgerTail> fillers = new HashMap<>();
  private RowPlan plan;

  TopicColumns(Write stage, StageContext context, LakeTable table, RowPlan plan) {
    this.stage = stage;
    this.context = context;
    this.table = table;
    this.plan = plan;
  }

  RowPlan plan() {
    return plan;
  }

  /**
   * Is called once a batch's range is fixed. A stage publishes columns before it sends records that
   * have them, so the plan then suits the whole range.
   */
  void follow() {
    if (plan.topic().derived()) {
      context
          .findShape(stage.from().topic(), this::notesOf)
          .filter(now -> !now.equals(plan.topic()))
          .ifPresent(this::adopt);
    }
  }

  private Notes notesOf(Stage filler) {
    return fillers
        .computeIfAbsent(
            StageId.of(context.pipeline(), filler),
            id -> new LedgerTail(context.around().kafka(), context.around().topics(), id))
        .notes();
  }

  private void adopt(Shape shape) {
    Design design = new Design(stage, shape, context.spark());
    Head head = table.head().orElseThrow();
    TableColumns columns = design.columns(head);
    table.declare(new Head(columns, design.layout(), head.position()));
    plan = design.plan(columns, context.pipeline().timezone());
  }

  @Override
  public void close() {
    fillers.values().forEach(LedgerTail::close);
  }
}
