package dev.lakehop.writer.change;

import dev.lakehop.lake.table.RecordKeys;
import dev.lakehop.streaming.codec.KeyReader;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.codec.TimeFormats;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.spark.Seqs;
import dev.lakehop.streaming.stage.Failures;
import dev.lakehop.streaming.topic.RecordDecoder;
import dev.lakehop.streaming.topic.TopicRecord;
import dev.lakehop.streaming.topic.ValueDecoder;
import dev.lakehop.writer.design.RowPlan;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Reads a topic's records as changes of a table. */
public final class ChangeDecoder implements RecordDecoder {
  private final RowPlan plan;
  private final boolean envelopes;
  private final ValueDecoder values;
  private final UnsafeProjection cells;
  private final Folders folders;
  private final @Nullable BasePredicate deleteWhen;
  private final int orderBy;
  private final Ordering ordering;
  private final RecordKeys keysOfRows;
  private final RecordKeys keysOfDeletes;
  private final KeyReader topicKeys;
  private final Change change = new Change();

  public ChangeDecoder(RowPlan plan) {
    this.plan = plan;
    Shape topic = plan.topic();
    StructType columns = topic.columns();
    List<String> key = plan.table().key();
    envelopes = topic.content() == Shape.Content.DEBEZIUM;
    values = new ValueDecoder(envelopes ? envelopeOf(columns) : topic, all -> true, plan.zone());
    cells = UnsafeProjection.create(Seqs.of(plan.cells()));
    folders = new Folders(plan.layout(), plan.table(), plan.partitionValues());
    deleteWhen =
        plan.deleteWhen() == null
            ? null
            : org.apache.spark.sql.catalyst.expressions.Predicate.create(plan.deleteWhen());
    orderBy = List.of(columns.fieldNames()).indexOf(plan.layout().orderBy());
    ordering = new Ordering(orderBy < 0 ? DataTypes.NullType : columns.apply(orderBy).dataType());
    keysOfRows = new RecordKeys(columns, key);
    keysOfDeletes =
        new RecordKeys(DataTypes.createStructType(key.stream().map(columns::apply).toList()), key);
    topicKeys =
        new KeyReader(
            new Shape(columns, key, topic.content(), topic.derived()), TimeFormats.in(plan.zone()));
  }

  private static Shape envelopeOf(StructType row) {
    StructType envelope =
        new StructType().add("op", "string", false).add("before", row).add("after", row);
    return new Shape(envelope, List.of(), Shape.Content.EVENTS, true);
  }

  @Override
  public @Nullable Change decode(TopicRecord record) {
    boolean keyed = plan.table().keyed();
    if (record.isDelete() && envelopes && !keyed) {
      // It only repeats the envelope before it, for the topic's compaction.
      return null;
    }
    if (record.isDelete() && (keyed || plan.topic().content() != Shape.Content.TEXT)) {
      return erase(record);
    }
    InternalRow row = values.decode(record);
    return envelopes ? open(row, record) : put(row);
  }

  private Change open(InternalRow envelope, TopicRecord record) {
    int width = plan.topic().columns().size();
    String op = envelope.getString(0);
    if (op.equals("d")) {
      return envelope.isNullAt(1) || !plan.table().keyed()
          ? erase(record)
          : erase(keysOfRows.encode(envelope.getStruct(1, width)));
    }
    if (!op.matches("[cur]") || envelope.isNullAt(2)) {
      throw new BadRecord(Reason.MALFORMED, "it needs \"op\" c, u or r with \"after\", or else d");
    }
    return put(envelope.getStruct(2, width));
  }

  private Change erase(TopicRecord record) {
    if (!plan.table().keyed()) {
      throw new BadRecord(Reason.QUERY, "it deletes a key, but the table is only appended to");
    }
    if (plan.topic().keyed() && !plan.sharesKey()) {
      throw new BadRecord(Reason.QUERY, "it deletes by the topic's key, which is not the table's");
    }
    byte[] key = record.key();
    if (key == null) {
      throw new BadRecord(Reason.MISSING, "the record has neither a key nor a value");
    }
    return erase(keysOfDeletes.encode(topicKeys.read(key)));
  }

  private Change erase(UTF8String key) {
    change.action = Action.ERASE;
    change.key = key;
    change.order.clear();
    return change;
  }

  private Change put(InternalRow row) {
    if (plan.table().keyed()) {
      change.key = keysOfRows.encode(row);
    }
    ordering.encode(row, orderBy, change.order);
    try {
      if (deleteWhen != null && deleteWhen.eval(row)) {
        change.action = Action.DELETE;
      } else {
        change.action = Action.PUT;
        change.folder = folders.of(row);
        change.row = cells.apply(row);
      }
      return change;
    } catch (BadRecord e) {
      throw e;
    } catch (RuntimeException e) {
      throw new BadRecord(Reason.QUERY, Failures.describe(e));
    }
  }
}
