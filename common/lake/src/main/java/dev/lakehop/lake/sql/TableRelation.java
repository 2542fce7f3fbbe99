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
import dev.lakehop.streaming.spark.Seqs;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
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
    String oldest =
        tests.stream().map(TableRelation::lowerBound).max(Comparator.naturalOrder()).orElse("");
    List<Slice> slices =
        groups.slices(version, layout.partitioning().mayMeet(Condition.all(tests))).stream()
            .filter(slice -> slice.newest().compareTo(oldest) >= 0)
            .map(slice -> table.isOwn() ? filesFrom(oldest, slice) : slice)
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

  /** The least commit time that passes the test, or empty if it sets none. */
  private static String lowerBound(Expression test) {
    if (!(test instanceof BinaryComparison comparison)) {
      return "";
    }
    boolean flipped = comparison.left() instanceof Literal;
    if (!((flipped ? comparison.right() : comparison.left()) instanceof Attribute column)
        || !column.name().equals(HoodieRecord.COMMIT_TIME_METADATA_FIELD)
        || !((flipped ? comparison.left() : comparison.right()) instanceof Literal bound)
        || !(bound.value() instanceof UTF8String time)) {
      return "";
    }
    if (flipped ? test instanceof LessThan : test instanceof GreaterThan) {
      return time + "0";
    }
    boolean inclusive =
        flipped ? test instanceof LessThanOrEqual : test instanceof GreaterThanOrEqual;
    return inclusive || test instanceof EqualTo ? time.toString() : "";
  }
}
