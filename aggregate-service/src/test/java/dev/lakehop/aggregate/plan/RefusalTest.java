package dev.lakehop.aggregate.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchException;

import dev.lakehop.aggregate.AggregateService;
import dev.lakehop.testkit.Rig;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT ammount FROM t | no column "ammount" in topic "t". Did you mean "amount"?
          SELECT raate FROM t, VALUES (1) r(rate) | no column "raate" where the query uses it. The nearest are: rate, id, amount.
          SELECT amount FROM (SELECT id FROM t) | no column "amount" where the query uses it. The nearest are: id.
          """)
  void aMissingColumnIsComparedWithThoseThatTheQuerySees(
      String sql, String message, @TempDir Path folder) throws Exception {
    try (Rig rig = new Rig(folder, new AggregateService())) {
      SparkSession spark = rig.spark().newSession();
      StructType columns = StructType.fromDDL("id int, amount int");
      spark.createDataFrame(List.<Row>of(), columns).createOrReplaceTempView("t");

      assertThat(Refusal.explain(catchException(() -> spark.sql(sql)), "t", columns))
          .isEqualTo(message);
    }
  }
}
