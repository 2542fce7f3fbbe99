package dev.lakehop.writer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.writer.files.ParquetFile;
import dev.lakehop.writer.files.ParquetFormat;
import dev.lakehop.writer.files.ParquetSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The writer encodes Parquet's pages itself, so three readers must find just what went in. */
class EncodingTest extends LakeTest {
  private static final String[] COLUMNS = {
    "id",
    "if(id % 7 = 0, null, 'é' || pmod(hash(id), 40)) AS few",
    "if(id < 1500, 'same', repeat(string(id), 150)) AS outgrown",
    "if(id BETWEEN 900 AND 2100, null, int(id % 3 - 1)) AS gap",
    "if(id < 1200, null, '') AS late",
    "string(null) AS never",
    "if(id % 5 = 0, null, id % 3 = 0) AS flag",
    "decimal(hash(id) % 1000) / 100 AS fraction",
    "cast(hash(id) % 30000 / 100 AS decimal(5,2)) AS small",
    "cast(xxhash64(id) % 100000000000000000 AS decimal(18,0)) AS large",
    "float(id % 9 - 4) AS f",
    "if(id = 3000, double('NaN'), hash(id) / 3D) AS d",
    "unhex(hex(hash(id))) AS raw",
    "date_add(date'1969-06-01', int(id % 400)) AS day",
    "array(id, null) AS list"
  };

  private static final List<String> FILTERS =
      List.of(
          "true",
          "few = 'é7'",
          "few IS NULL",
          "outgrown > '7'",
          "outgrown = repeat('9000', 150)",
          "gap = -1",
          "late = ''",
          "NOT flag",
          "small < -299",
          "large > 99000000000000000",
          "f = -4",
          "raw < x'10'");

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void valuesNullsAndStatisticsSurvivePagesDictionariesAndRowGroups(boolean legacy)
      throws IOException, SQLException {
    SparkSession spark = rig.spark().newSession();
    Dataset<Row> given = spark.range(0, 9001, 1, 1).selectExpr(COLUMNS);
    Path path = write(given, legacy);

    Dataset<Row> read = spark.read().parquet(path.toString());
    List<String> expected = given.toJSON().collectAsList();
    for (boolean vectorized : List.of(true, false)) {
      spark.conf().set("spark.sql.parquet.enableVectorizedReader", vectorized);
      assertThat(read.toJSON().collectAsList()).isEqualTo(expected);
    }
    for (String filter : FILTERS) {
      assertThat(text(read.where(filter), "id"))
          .as(filter)
          .isNotEmpty()
          .isEqualTo(text(given.where(filter), "id"));
    }
    String[] sums = {
      "count(few)",
      "max(few)",
      "sum(length(outgrown))",
      "sum(gap)",
      "count(late)",
      "count_if(flag)",
      "sum(small)",
      "sum(large)"
    };
    try (Connection db = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = db.createStatement();
        ResultSet result =
            statement.executeQuery(
                "SELECT concat_ws(',', %s) FROM '%s'".formatted(String.join(",", sums), path))) {
      assertThat(result.next()).isTrue();
      assertThat(text(given, sums)).containsExactly(result.getString(1));
    }
  }

  @Test
  void aRowGroupOfLargeRowsEndsAtItsSize() throws IOException {
    Path path =
        write(rig.spark().range(12).selectExpr("repeat(string(id % 10), 1048576) AS text"), false);

    try (ParquetFileReader file =
        ParquetFileReader.open(
            HadoopInputFile.fromPath(
                new org.apache.hadoop.fs.Path(path.toUri()), new Configuration()))) {
      assertThat(file.getRowGroups())
          .map(BlockMetaData::getRowCount)
          .containsExactly(3L, 3L, 3L, 3L);
    }
  }

  private Path write(Dataset<Row> given, boolean legacy) throws IOException {
    ParquetFormat format =
        new ParquetFormat(
            CompressionCodecName.UNCOMPRESSED,
            1 << 30,
            3 << 20,
            1 << 20,
            true,
            legacy,
            Map.of("parquet.page.row.count.limit", "501"));
    Path path = folder.resolve("rows.parquet");
    ParquetFile file =
        new ParquetFile(
            new ParquetSchema(
                new Configuration(),
                format,
                new StructType(),
                given.schema().asNullable(),
                Set.of()),
            Map.of(),
            Files.newOutputStream(path));
    for (InternalRow row : given.queryExecution().executedPlan().executeCollect()) {
      file.write(InternalRow.empty(), (UnsafeRow) row);
    }
    file.finish();
    return path;
  }
}
