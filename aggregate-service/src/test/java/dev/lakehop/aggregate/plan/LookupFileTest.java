package dev.lakehop.aggregate.plan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehop.aggregate.AggregateService;
import dev.lakehop.testkit.Rig;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A lookup file as people save it gives the right rows, or a message that names the cause. */
class LookupFileTest {
  @TempDir Path folder;
  @AutoClose Rig rig;

  @BeforeEach
  void createRig() {
    rig = new Rig(folder, new AggregateService());
  }

  /** In the text, ~ ends a line. */
  private List<Row> read(String format, String text, Charset charset) throws Exception {
    Files.writeString(folder.resolve("rates"), text.replace("~", "\r\n"), charset);
    String sql =
        "CREATE TEMP VIEW r (code string, rate decimal(4,1)) USING %s OPTIONS (path 'rates'); SELECT * FROM r";
    SparkSession spark = rig.spark().newSession();
    LogicalPlan none = spark.emptyDataFrame().queryExecution().analyzed();
    return Dataset.ofRows(
            spark, new SqlScript(sql.formatted(format), folder, "t", spark).analyze(none))
        .collectAsList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          csv  | \ufeffRate, note, CODE~7.5,"two~lines", é~,,~1,,b~
          json | \ufeff[~{"Code": "é",~"rate": 7.50},~{"code": "b", "rate": "1"}]
          json | [{"code": "é", "rate": 7.5}]{"code": "b", "rate": 1}
          """)
  void columnsAreFoundByNameInAnyLayout(String format, String text) throws Exception {
    assertThat(read(format, text, UTF_8)).map(Row::toString).containsExactly("[é,7.5]", "[b,1.0]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          csv  | code,rate~a,1~b,"7,5" | in row 2, column "rate" (decimal(4,1)) cannot take 7,5
          csv  | code,rate~a,7.55 | cannot take 7.55
          csv  | code;rate~a;7 | it has no column "code", only ["code;rate"]
          csv  | code,rate~é,7 | Save it as UTF-8
          csv  | code,rate~a,7,5 | a,7,5
          json | {"kode": "a", "rate": 1} | it has no column "code"
          json | [{"code": "a", "rate": 1} | expected close marker
          """)
  void whatWouldBeMisreadIsRefused(String format, String text, String cause) {
    assertThatThrownBy(() -> read(format, text, ISO_8859_1))
        .hasMessageContainingAll("lookup file \"rates\"", cause);
  }
}
