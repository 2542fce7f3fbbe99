package dev.lakehop.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.testkit.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** However records are split, ordered and interrupted, the stream ends with the batch's answer. */
class SameAsBatchTest extends AggregateCase {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          1 | update | SELECT region, status, sum(amount) s, avg(amount) a, min(id) m, count(*) n FROM $orders GROUP BY 1, 2
          2 | update | SELECT unix_seconds(window.start) w, region, sum(amount) s FROM $orders GROUP BY window, region
          3 | update | SELECT id % 17 k, sum(amount) s FROM $orders GROUP BY 1 HAVING s % 2 = 0
          4 | complete | SELECT id % 23 k, sum(id) s FROM $orders GROUP BY 1 ORDER BY s DESC, k LIMIT 5
          5 | append | SELECT DISTINCT region, amount FROM $orders
          7 | update | SELECT region, sum(decimal(amount * 1234567)) a, sum(cast(amount * 98765432101.01 AS decimal(18,4))) FILTER (WHERE id > 9) b FROM $orders GROUP BY 1
          8 | update | SELECT w, count(*) n FROM $orders LATERAL VIEW explode(split(repeat(concat(region, ' é  ', status, ' '), int(id % 3)), ' ')) AS w GROUP BY 1
          9 | update | SELECT nullif(id % 5, 2) k, count(*) n FROM $orders WHERE id % 7 BETWEEN 1 AND 5 GROUP BY 1 HAVING count(*) % 4 BETWEEN 0 AND 2
          10 | update | SELECT region, hll_sketch_estimate(hll_sketch_agg(id % 7)) n FROM $orders GROUP BY 1
          6 | update | SELECT region, status, grouping_id() g, count(*) n FROM $orders GROUP BY ROLLUP (region, status)
          """)
  void streamingGivesTheBatchAnswer(long seed, String mode, String query) {
    String sql =
        query.replace("GROUP BY window,", "GROUP BY window(at, '10 minutes', '5 minutes'),");
    Random random = new Random(seed);
    partitions = 3;
    given(
        sql,
        "mode: " + mode,
        "max_rows_per_batch: " + (80 + random.nextInt(80)),
        "watermark: {column: at, delay: 10m, idle: 1d}");
    List<Message> all = new ArrayList<>();
    for (int round = 0; round < 3; round++) {
      List<Message> orders = new ArrayList<>();
      for (int n = 1 + random.nextInt(150); n > 0; n--) {
        int id = all.size() + orders.size();
        String region = random.nextInt(6) == 0 ? null : "r" + random.nextInt(4);
        orders.add(
            order(
                id,
                region,
                "s" + random.nextInt(2),
                random.nextInt(40) - 9,
                id * 20L + random.nextInt(500)));
      }
      all.addAll(orders);
      rig.produce("$orders", orders);
      if (random.nextBoolean()) {
        rig.crashAfterOutput("sums");
      } else {
        rig.drain();
      }
    }
    rig.drain();

    SparkSession spark = rig.spark().newSession();
    spark
        .read()
        .schema("id bigint, region string, status string, amount decimal(12,2), at timestamp")
        .json(spark.createDataset(all.stream().map(Message::value).toList(), Encoders.STRING()))
        .createOrReplaceTempView(rig.named("$orders"));
    Dataset<Row> batch = spark.sql(rig.named(sql));
    List<String> expected =
        batch.toJSON().collectAsList().stream()
            .map(json -> new Message(null, json).fields(batch.columns()))
            .toList();
    assertThat(mode.equals("append") ? sent(batch.columns()) : applied(batch.columns()))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(expected);
    assertThat(reasons()).isEmpty();
  }
}
