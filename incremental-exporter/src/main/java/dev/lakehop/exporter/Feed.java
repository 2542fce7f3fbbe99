package dev.lakehop.exporter;

import dev.lakehop.lake.changes.ChangePlan;
import dev.lakehop.lake.changes.Detail;
import dev.lakehop.lake.read.Condition;
import dev.lakehop.lake.read.HudiTable;
import dev.lakehop.lake.read.Layout;
import dev.lakehop.lake.read.RowReader;
import dev.lakehop.pipeline.Export;
import dev.lakehop.streaming.codec.Shape;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * An export's settings, applied to the columns that its table has now.
 *
 * @param shape what the topic holds
 * @param read the shape's columns, and then those that only the condition needs
 */
record Feed(Shape shape, StructType read, @Nullable Condition where, boolean debezium)
    implements Serializable {
  private static final String COMMIT_TIME = HoodieRecord.COMMIT_TIME_METADATA_FIELD;

  /**
   * Checks the settings as it applies them.
   *
   * @throws InvalidPipeline if the settings do not suit the table
   */
  static Feed of(Export stage, Layout table, boolean own, Supplier<SparkSession> spark) {
    List<String> key =
        stage.key().isEmpty()
            ? table.key()
            : List.of(checked(stage, "key", () -> table.select(stage.key())).fieldNames());
    if (own && !key.equals(table.key())) {
      throw stage.mistake(
          "key", "a table that Lakehop writes has its writer's key. Remove \"key\" here");
    }
    List<String> names =
        new ArrayList<>(
            stage.columns().isEmpty() ? List.of(table.columns().fieldNames()) : stage.columns());
    checked(stage, "columns", () -> table.select(names));
    names.addAll(key);
    if (key.stream().anyMatch(name -> table.all().getFieldIndex(name).isEmpty())) {
      throw stage.mistake(
          "from",
          "the table's rows have no key. Name the columns that tell them apart with \"key\"");
    }
    StructType columns = table.select(names);
    Optional<Condition> where =
        stage
            .where()
            .map(sql ->
                checked(stage, "where", () -> Condition.parse(spark.get(), table.all(), sql)));
    if (where.isPresent() && !where.get().steady()) {
      throw stage.mistake(
          "where",
          "it depends on the time or on chance, so a row could leave the feed with no commit to say so");
    }
    where.ifPresent(condition -> names.addAll(new TreeSet<>(condition.columns())));
    boolean debezium = stage.format() == Export.Format.DEBEZIUM;
    Shape.Content content =
        debezium
            ? Shape.Content.DEBEZIUM
            : table.keyed() ? Shape.Content.UPDATES : Shape.Content.EVENTS;
    return new Feed(
        new Shape(columns, key, content, true), table.select(names), where.orElse(null), debezium);
  }

  /** What must be known of each key's changes. */
  Detail detail() {
    return debezium ? Detail.EVERY : where != null ? Detail.NET : Detail.OUTCOME;
  }

  /** This feed, reading each row's commit time too if the table has one. */
  Feed withCommitTime(Layout table) {
    return table.meta().isEmpty() || commitTime() >= 0
        ? this
        : new Feed(shape, read.add(COMMIT_TIME, DataTypes.StringType), where, debezium);
  }

  /** Its place among the columns read, or -1. */
  int commitTime() {
    return List.of(read.fieldNames()).indexOf(COMMIT_TIME);
  }

  RowReader reader(SparkSession spark, HudiTable table) {
    return table.reader(spark, read, shape.key());
  }

  ChangePlan plan(HudiTable table) {
    return new ChangePlan(
        table,
        where == null ? any -> true : table.layout().orElseThrow().partitioning().mayMeet(where),
        shape.key());
  }

  private static <T> T checked(Export stage, String key, Supplier<T> setting) {
    try {
      return setting.get();
    } catch (IllegalArgumentException e) {
      throw stage.mistake(key, "in \"%s\": %s".formatted(key, e.getMessage()));
    }
  }
}
