package dev.lakehop.aggregate.plan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehop.aggregate.AggregateService;
import dev.lakehop.streaming.spark.Classic;
import dev.lakehop.testkit.Rig;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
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
    return read("(code string, rate decimal(4,1)) USING " + format, "", text, charset);
  }

  private List<Row> read(String view, String options, String text, Charset charset)
      throws Exception {
    Files.writeString(folder.resolve("rates"), text.replace("~", "\r\n"), charset);
    String sql =
        "CREATE TEMP VIEW r %s OPTIONS (path 'rates'%s); SELECT * FROM r".formatted(view, options);
    SparkSession spark = rig.spark().newSession();
    LogicalPlan none = spark.emptyDataFrame().queryExecution().analyzed();
    return Classic.frame(spark, new SqlScript(sql, folder, "t", spark).analyze(none))
        .collectAsList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          csv  | \ufeffRate, note, CODE~7.5,"two~lines", é~,,~1,,b~
          csv  | code,rate~é,"7,5"~b,1
          csv  | Rates of May~~Code;Rate~é;7,5~b;1~
          csv  | code\trate~é\t7.5~b\t1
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
          csv  | code,rate~a,1~b,n/a | in row 2, column "rate" (decimal(4,1)) cannot take n/a
          csv  | code,rate~a,7.55 | cannot take 7.55
          csv  | kode;rate~a;7 | it has no column "code", only "kode", "rate"
          csv  | code,rate~é,7 | its bytes are not UTF-8
          csv  | code,rate~a,7,5 | the row has 3 cells and the header 2
          json | {"kode": "a", "rate": 1} | it has no column "code"
          json | [{"code": "a", "rate": 1} | expected close marker
          """)
  void whatWouldBeMisreadIsRefused(String format, String text, String cause) {
    assertThatThrownBy(() -> read(format, text, ISO_8859_1))
        .hasMessageContainingAll("lookup file \"rates\"", cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          `` | , encoding 'latin1' | Title~code;n~é;007 | [é,007]
          `` | , inferSchema true | code;n~a;007 | [a,7]
          (code string, n int) | , header false, sep ';', nullValue 'NA' | NA;7 | [null,7]
          (code string, day date) | , dateFormat 'dd/MM/yyyy' | code,day~a,01/02/2024 | [a,2024-02-01]
          """)
  void theViewsOptionsAreFollowed(String columns, String options, String text, String row)
      throws Exception {
    assertThat(read(columns + " USING csv", options, text, ISO_8859_1))
        .map(Row::toString)
        .containsExactly(row);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 | 2 | int
          1 | 3000000000 | bigint
          1 | 12345678901234567890123 | decimal(38,0)
          1 | 7,5 | double
          TRUE | false | boolean
          2024-01-31 | '' | date
          2024-01-31 | 2024-01-31 10:30:00 | timestamp
          1 | one | string
          '' | '' | string
          """)
  void anInferredTypeTakesEveryValueBelowATitle(String first, String second, String type)
      throws Exception {
    String text = "Rates of May~~code;é~a;%s~b;%s".formatted(first, second);
    assertThat(read("USING csv", ", inferSchema true, encoding 'latin1'", text, ISO_8859_1))
        .hasSize(2)
        .allSatisfy(
            row -> assertThat(row.schema().apply("é").dataType().catalogString()).isEqualTo(type));
  }

  @Test
  void anOptionThatWouldBePassedOverIsRefused() {
    assertThatThrownBy(() -> read("USING csv", ", comment '#'", "a~1", UTF_8))
        .hasMessageContaining("the option \"comment\" is not one of");
  }
}
