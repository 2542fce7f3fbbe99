package dev.lakehop.lake.sql;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.when;

import dev.lakehop.pipeline.Write;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * One of Lakehop's Parquet tables, with the partition values that its folders' names leave in
 * doubt.
 */
public final class ParquetView {
  private static final Set<String> NO_FILES = Set.of("PATH_NOT_FOUND", "UNABLE_TO_INFER_SCHEMA");

  private ParquetView() {}

  /**
   * What stands in a file's name if its rows have the empty string at a level of {@code
   * partition_by}. Its folder must be that of null, since Spark fails on a folder's name with no
   * value.
   */
  public static String emptyMark(int level) {
    return ".empty" + level;
  }

  /**
   * Nothing if the table has no files yet. Left to itself, Spark would guess the partitions' types.
   */
  public static Optional<Dataset<Row>> of(
      SparkSession spark, Write.Table table, Supplier<Optional<StructType>> columns) {
    String path = table.path().qualified();
    StructType found;
    try {
      found = literal(spark).parquet(path).schema();
    } catch (Exception e) {
      if (e instanceof AnalysisException noFiles && NO_FILES.contains(noFiles.getCondition())) {
        return Optional.empty();
      }
      throw e;
    }
    StructType declared = columns.get().orElse(found);
    StructType all =
        DataTypes.createStructType(
            Stream.concat(
                    Stream.of(declared.fields()),
                    Stream.of(found.fields())
                        .filter(field -> declared.getFieldIndex(field.name()).isEmpty()))
                .toList());
    Dataset<Row> rows = literal(spark).schema(all).parquet(path);
    // Spark puts the partition columns last.
    int first = found.size() - table.partitionBy().size();
    List<String> files = List.of(rows.inputFiles());
    for (int level = 0; level < table.partitionBy().size(); level++) {
      String mark = emptyMark(level) + ".";
      // Only if it is needed, since Spark prunes no folder by such a column.
      if (files.stream().anyMatch(file -> file.indexOf(mark, file.lastIndexOf('/')) >= 0)) {
        String name = found.apply(first + level).name();
        Column marked = rows.metadataColumn("_metadata").getField("file_name").contains(mark);
        rows = rows.withColumn(name, when(marked, "").otherwise(named(name)));
      }
    }
    return Optional.of(
        rows.select(Stream.of(all.fieldNames()).map(ParquetView::named).toArray(Column[]::new)));
  }

  private static Column named(String column) {
    return col(QuotingUtils.quoteIdentifier(column));
  }

  /** A reader that does not take a path for a pattern. */
  private static DataFrameReader literal(SparkSession spark) {
    return spark.read().option(DataSource.GLOB_PATHS_KEY(), false);
  }
}
