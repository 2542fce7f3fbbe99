package dev.lakehop.lake.sql;

import dev.lakehop.lake.read.Condition;
import dev.lakehop.lake.read.HudiTable;
import dev.lakehop.lake.read.Layout;
import dev.lakehop.lake.read.RowReader;
import dev.lakehop.lake.read.Tasks;
import dev.lakehop.lake.timeline.DataFile;
import dev.lakehop.lake.timeline.FileGroups;
import dev.lakehop.lake.timeline.Slice;
import dev.lakehop.lake.timeline.Version;
import dev.lakehop.pipeline.Location;
import dev.lakehop.streaming.spark.Seqs;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CatalystScan;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.collection.immutable.Seq;

/**
 * One version of a Hudi table, for SQL. Only the columns used are read, and only from the files
 * that the query's conditions on partitions and on the commit time leave.
 */
final class TableRelation extends BaseRelation implements CatalystScan {
  private final SparkSession spark;
  private final HudiTable table;
  private final Layout layout;
  private final Version version;
  private final FileGroups groups;

  TableRelation(SparkSession spark, HudiTable table, Layout layout, Version version) {
    this.spark = spark;
    this.table = table;
    this.layout = layout;
    this.version = version;
    groups = new FileGroups(table.timeline());
  }

  Location location() {
    return table.location();
  }

  @Override
  public SQLContext sqlContext() {
    return spark.sqlContext();
  }

  @Override
  public StructType schema() {
    return CommitTimes.marked(layout.all(), table.timeline().clock());
  }

  @Override
  public boolean needConversion() {
    return false;
  }

  @Override
  @SuppressWarnings("unchecked") // Spark takes its own rows for Row when no conversion is needed.
  public RDD<Row> buildScan(Seq<Attribute> columns, Seq<Expression> filters) {
    List<String> names = new ArrayList<>(Seqs.list(columns).stream().map(Attribute::name).toList());
    if (names.isEmpty()) {
      names.add(layout.all().apply(0).name());
    }
    RowReader reader = table.reader(spark, layout.select(names), List.of());
    List<Expression> tests = Seqs.list(filters);
    String from =
        tests.stream()
            .flatMap(test -> bound(test, true).stream())
            .max(Comparator.naturalOrder())
            .orElse("");
    String to =
        tests.stream()
            .flatMap(test -> bound(test, false).stream())
            .min(Comparator.naturalOrder())
            .orElse(version.newest());
    boolean bounded = !from.isEmpty() || !to.equals(version.newest());
    List<Slice> slices =
        groups.in(layout.partitioning().mayMeet(Condition.all(tests))).stream()
            .filter(group -> !bounded || groups.mayHold(group, from, to))
            .map(group -> groups.slice(group, version))
            .filter(slice -> !slice.files().isEmpty() && slice.newest().compareTo(from) >= 0)
            .map(slice -> table.isOwn() ? filesFrom(from, slice) : slice)
            .toList();
    int tasks = Tasks.worth(spark, slices.stream().mapToLong(Slice::weight).sum());
    return (RDD<Row>) (RDD<?>) Tasks.deal(spark, slices, tasks, reader::rows).rdd();
  }

  /** In our own tables an older file never overrides a newer one, so it can be left unread. */
  private static Slice filesFrom(String oldest, Slice slice) {
    List<DataFile> files =
        slice.files().stream().dropWhile(file -> file.instant().compareTo(oldest) < 0).toList();
    return new Slice(slice.group(), files, slice.version(), slice.newest());
  }

  /** The least or the greatest commit time that passes the test, if it sets one. */
  private static Optional<String> bound(Expression test, boolean least) {
    if (!(test instanceof BinaryComparison comparison)) {
      return Optional.empty();
    }
    boolean flipped = comparison.left() instanceof Literal;
    if (!((flipped ? comparison.right() : comparison.left()) instanceof Attribute column)
        || !column.name().equals(HoodieRecord.COMMIT_TIME_METADATA_FIELD)
        || !((flipped ? comparison.left() : comparison.right()) instanceof Literal bound)
        || !(bound.value() instanceof UTF8String time)) {
      return Optional.empty();
    }
    boolean greater = least != flipped;
    if (greater ? test instanceof GreaterThan : test instanceof LessThan) {
      // With one more digit, it sorts between the time and the next.
      return Optional.of(least ? time + "0" : time.toString());
    }
    boolean inclusive =
        greater ? test instanceof GreaterThanOrEqual : test instanceof LessThanOrEqual;
    return inclusive || test instanceof EqualTo ? Optional.of(time.toString()) : Optional.empty();
  }
}
