package dev.lakehop.lake.changes;

import dev.lakehop.lake.read.Condition;
import dev.lakehop.lake.read.HudiTable;
import dev.lakehop.lake.read.Layout;
import dev.lakehop.lake.read.Pass;
import dev.lakehop.lake.read.RowReader;
import dev.lakehop.lake.timeline.HistoryGone;
import dev.lakehop.pipeline.Location;
import dev.lakehop.pipeline.TimeBound;
import dev.lakehop.pipeline.UsageException;
import dev.lakehop.streaming.spark.Classic;
import dev.lakehop.streaming.spark.Seqs;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * An incremental query on any Hudi table: the latest state of each row that changed in a period,
 * deletes included. Each method gives a new query, and the session needs no special settings.
 *
 * <pre>{@code
 * Dataset<Row> changes =
 *     HudiChanges.of(spark, "lake/orders").since("2024-01-01").until("2024-01-02").read();
 * }</pre>
 *
 * <p>A time is 8, 14 or 17 digits, or an ISO date or timestamp. Unless it names an offset, it is in
 * the zone of the table's timeline. A wrong argument gives a {@link UsageException}.
 */
public final class HudiChanges {
  private static final String OPERATION = "_op";

  private final SparkSession spark;
  private final Location path;
  private Optional<TimeBound> since = Optional.empty();
  private Optional<TimeBound> until = Optional.empty();
  private List<String> columns = List.of();
  private Optional<String> where = Optional.empty();
  private Consumer<String> notices = notice -> {};

  private HudiChanges(SparkSession spark, Location path) {
    this.spark = spark;
    this.path = path;
  }

  /** All the changes of the table at a local path or a URI. */
  public static HudiChanges of(SparkSession spark, String path) {
    return new HudiChanges(spark, Location.of(path, Path.of("")));
  }

  /** Only those of commits that completed after this time. */
  public HudiChanges since(String time) {
    return since(checked(() -> TimeBound.parse(time)));
  }

  public HudiChanges since(Instant time) {
    return since(TimeBound.of(time));
  }

  public HudiChanges since(TimeBound time) {
    return with(query -> query.since = Optional.of(time));
  }

  /** Only those of commits that had completed by this time. */
  public HudiChanges until(String time) {
    return until(checked(() -> TimeBound.parse(time)));
  }

  public HudiChanges until(Instant time) {
    return until(TimeBound.of(time));
  }

  public HudiChanges until(TimeBound time) {
    return with(query -> query.until = Optional.of(time));
  }

  /** Only these columns, among which may be Hudi's own, such as {@code _hoodie_commit_time}. */
  public HudiChanges columns(String... names) {
    return with(query -> query.columns = List.of(names));
  }

  /** Only rows that meet this SQL condition. Partitions that cannot meet it are not read. */
  public HudiChanges where(String condition) {
    return with(query -> query.where = Optional.of(condition));
  }

  /** Hears of it if, with no {@code since}, a snapshot stands in for commits that are gone. */
  public HudiChanges onNotice(Consumer<String> listener) {
    return with(query -> query.notices = listener);
  }

  /**
   * The changed rows, with a last column {@code _op}: {@code upsert}, or {@code delete} beside the
   * values that the row had. The commits are fixed now, and their rows are read when the result is
   * used.
   *
   * @throws HistoryGone if the cleaner has removed files that the period needs
   */
  public Dataset<Row> read() {
    HudiTable table = HudiTable.open(path, spark.sessionState().newHadoopConf());
    Optional<Layout> found = table.layout();
    if (found.isEmpty()) {
      return spark.createDataFrame(
          List.<Row>of(), new StructType().add(OPERATION, DataTypes.StringType));
    }
    Layout layout = found.get();
    StructType shown = columns.isEmpty() ? layout.columns() : checked(() -> layout.select(columns));
    Condition condition =
        where
            .map(sql -> checked(() -> Condition.parse(spark, layout.all(), sql)))
            .orElse(Condition.ALWAYS);
    List<String> needed = new ArrayList<>(List.of(shown.fieldNames()));
    needed.addAll(condition.columns());
    needed.addAll(layout.key());
    if (!table.isOwn()) {
      // Only its values tell whether a row has changed.
      needed.addAll(List.of(layout.columns().fieldNames()));
    }
    RowReader reader = table.reader(spark, checked(() -> layout.select(needed)), layout.key());
    ChangePlan plan = new ChangePlan(table, layout.partitioning().mayMeet(condition), List.of());
    JavaRDD<Change> changes = Share.readAll(spark, reader, shares(table, plan), Detail.LAST);
    String operation = OPERATION;
    while (shown.getFieldIndex(operation).isDefined()) {
      operation = "_" + operation;
    }
    return Classic.frame(
        spark,
        rows(changes, reader.columns(), shown.size(), condition),
        shown.add(operation, DataTypes.StringType));
  }

  private List<Share> shares(HudiTable table, ChangePlan plan) {
    Period period = Period.of(table.timeline(), since, until);
    try {
      if (since.isPresent() || plan.knowsAllCommits()) {
        return plan.changes(period.from(), period.commits(), Detail.LAST);
      }
    } catch (HistoryGone e) {
      if (since.isPresent()) {
        throw new HistoryGone(
            "the changes of %s since %s can no longer be told: %s. Choose a later time from \"lakehop commits\", or none for a snapshot"
                .formatted(path, table.timeline().clock().digits(since.get()), e.getMessage()));
      }
    }
    notices.accept(
        "the table's early commits are archived or cleaned, so its rows stand in for them, and deletes are not shown");
    return plan.snapshot(period.to());
  }

  private static JavaRDD<InternalRow> rows(
      JavaRDD<Change> changes, StructType read, int shown, Condition condition) {
    return changes.mapPartitions(all -> {
      List<Expression> values = new ArrayList<>();
      IntStream.range(0, shown)
          .forEach(i -> values.add(new BoundReference(i + 1, read.apply(i).dataType(), true)));
      values.add(new BoundReference(0, DataTypes.StringType, true));
      UnsafeProjection projection = UnsafeProjection.create(Seqs.of(values));
      BasePredicate test = condition.compile(read);
      InternalRow upsert = new GenericInternalRow(new Object[] {UTF8String.fromString("upsert")});
      InternalRow delete = new GenericInternalRow(new Object[] {UTF8String.fromString("delete")});
      JoinedRow joined = new JoinedRow();
      return Pass.<Change>of(all)
          .<InternalRow>map(change -> {
            InternalRow row = change.after() == null ? change.before() : change.after();
            return row == null || !test.eval(row)
                ? null
                : projection.apply(joined.apply(change.after() == null ? delete : upsert, row));
          })
          .inTask();
    });
  }

  private HudiChanges with(Consumer<HudiChanges> change) {
    HudiChanges query = new HudiChanges(spark, path);
    query.since = since;
    query.until = until;
    query.columns = columns;
    query.where = where;
    query.notices = notices;
    change.accept(query);
    return query;
  }

  private static <T> T checked(Supplier<T> argument) {
    try {
      return argument.get();
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }
}
