package dev.lakehop.lake.sql;

import dev.lakehop.lake.changes.Period;
import dev.lakehop.lake.read.HudiTable;
import dev.lakehop.lake.timeline.Commit;
import dev.lakehop.lake.timeline.TimelineClock;
import dev.lakehop.lake.timeline.Version;
import dev.lakehop.pipeline.Location;
import dev.lakehop.pipeline.Suggestion;
import dev.lakehop.pipeline.TimeBound;
import dev.lakehop.pipeline.UsageException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hudi.BaseHoodieTableFileIndex;
import org.apache.hudi.HoodieBaseRelation;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The rows of {@code CREATE TEMPORARY VIEW … USING hudi OPTIONS (…)}. */
final class HudiView {
  static final String TYPE = "hoodie.datasource.query.type";
  static final String FORMAT = "hoodie.datasource.query.incremental.format";
  static final String BEGIN = "hoodie.datasource.read.begin.instanttime";
  static final String END = "hoodie.datasource.read.end.instanttime";
  private static final String AS_OF = "as.of.instant";
  private static final List<String> FILTERS =
      List.of("hoodie.datasource.read.incr.path.glob", "hoodie.datasource.read.incr.filters");

  private final SparkSession spark;
  private final Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final HudiTable table;

  HudiView(SparkSession spark, HudiTable table, Map<String, String> given) {
    this.spark = spark;
    this.table = table;
    options.putAll(given);
  }

  static HudiView of(SparkSession spark, Map<String, String> options) {
    String path = new CaseInsensitiveStringMap(options).get("path");
    if (path == null) {
      throw new UsageException("a view of a Hudi table needs the option path");
    }
    return new HudiView(spark, open(spark, path), options);
  }

  static HudiTable open(SparkSession spark, String path) {
    return HudiTable.open(Location.of(path, Path.of("")), spark.sessionState().newHadoopConf());
  }

  /** Where the Hudi table is that a leaf of a plan reads, by Lakehop's reader or by Hudi's. */
  static Optional<String> pathOf(LogicalPlan leaf) {
    if (!(leaf instanceof LogicalRelation read)) {
      return Optional.empty();
    }
    if (read.relation() instanceof TableRelation ours) {
      return Optional.of(ours.location().qualified());
    }
    if (read.relation() instanceof HoodieBaseRelation hudi) {
      return Optional.of(hudi.metaClient().getBasePath().toString());
    }
    return read.relation() instanceof HadoopFsRelation files
            && files.location() instanceof BaseHoodieTableFileIndex index
        ? Optional.of(index.getBasePath().toString())
        : Optional.empty();
  }

  /** All the columns of the table as it is now. */
  static Dataset<Row> snapshot(SparkSession spark, HudiTable table, Version version) {
    return table
        .layout()
        .map(layout ->
            spark.baseRelationToDataFrame(new TableRelation(spark, table, layout, version)))
        .orElseThrow(() ->
            new UsageException("the table at %s has no columns yet".formatted(table.location())));
  }

  Dataset<Row> rows() {
    String type = choice(TYPE, "snapshot", "incremental", "read_optimized");
    FILTERS.forEach(option -> refuse(option, "Use WHERE, which prunes partitions too"));
    if (type.equals("incremental")) {
      refuse(AS_OF, "In an incremental query, use " + END);
      return choice(FORMAT, "latest_state", "cdc").equals("cdc") ? changeLog() : incremental();
    }
    List.of(BEGIN, END).forEach(option -> refuse(option, "Add %s = 'incremental'".formatted(TYPE)));
    return type.equals("snapshot") && !options.containsKey(AS_OF)
        ? snapshot(spark, table, table.timeline().latest())
        : fromHudi();
  }

  /** To pass over an option that limits the rows would give too many. */
  private void refuse(String option, String advice) {
    if (!options.getOrDefault(option, "").isEmpty()) {
      throw new UsageException("the option %s has no effect here. %s".formatted(option, advice));
    }
  }

  private Dataset<Row> incremental() {
    Optional<TimeBound> begin = time(BEGIN);
    if (!table.timeline().client().getTableConfig().populateMetaFields()) {
      throw new UsageException(
          "the rows of %s have no commit time. Use: lakehop changes".formatted(table.location()));
    }
    Period period = Period.of(table.timeline(), begin, time(END));
    Dataset<Row> rows = snapshot(spark, table, period.to());
    if (begin.isEmpty()) {
      return rows;
    }
    List<String> instants = Commit.instants(period.commits());
    Column time = functions.col(HoodieRecord.COMMIT_TIME_METADATA_FIELD);
    return instants.isEmpty()
        ? rows.limit(0)
        : rows.where(time.geq(Collections.min(instants)).and(time.isInCollection(instants)));
  }

  private Dataset<Row> changeLog() {
    if (!table.timeline().client().getTableConfig().isCDCEnabled()) {
      throw new UsageException(
          "the table at %s keeps no CDC log. For its changes, use: lakehop changes"
              .formatted(table.location()));
    }
    options.putIfAbsent(BEGIN, "000");
    return fromHudi();
  }

  /** The kinds of query that Hudi answers rightly, once their times are spelled as it expects. */
  private Dataset<Row> fromHudi() {
    TimelineClock clock = table.timeline().clock();
    for (String option : List.of(BEGIN, END, AS_OF)) {
      if (options.containsKey(option)) {
        options.put(option, time(option).map(clock::digits).orElse("000"));
      }
    }
    options.put("path", table.location().qualified());
    Dataset<Row> rows = spark.read().format("hudi").options(options).load();
    return rows.to(CommitTimes.marked(rows.schema(), clock));
  }

  private Optional<TimeBound> time(String option) {
    try {
      return Optional.ofNullable(options.get(option))
          .filter(text -> !(option.equals(BEGIN) && text.matches("(?i)earliest|0+")))
          .map(TimeBound::parse);
    } catch (IllegalArgumentException e) {
      throw new UsageException("in the option %s, %s".formatted(option, e.getMessage()));
    }
  }

  /** The option's value, or else the first choice. */
  private String choice(String option, String... choices) {
    String value = options.getOrDefault(option, choices[0]).toLowerCase(Locale.ROOT);
    if (!List.of(choices).contains(value)) {
      throw new UsageException(
          "the option %s cannot be \"%s\".%s"
              .formatted(option, value, Suggestion.among(value, List.of(choices))));
    }
    return value;
  }
}
