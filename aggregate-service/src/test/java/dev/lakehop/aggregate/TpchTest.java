package dev.lakehop.aggregate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.testkit.Rig;
import dev.lakehop.testkit.TestBroker;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.TextPool;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** TPC-H query 1 at scale factor 1, against the answer in the TPC-H specification. */
class TpchTest {
  @TempDir Path folder;

  @Test
  void pricingSummaryOfSixMillionLineItems() {
    try (Rig rig = new Rig(folder, new AggregateService())) {
      rig.pipeline(
          """
          topics:
            $items:
              columns:
                flag: string
                status: string
                quantity: decimal(12,2)
                price: decimal(12,2)
                discount: decimal(12,2)
                tax: decimal(12,2)
                shipped: date
          aggregate:
            q1:
              from: {topic: $items}
              mode: complete
              max_rows_per_batch: 2500000
              sql: |
                SELECT concat_ws('|', flag, status, sum(quantity), sum(price),
                  round(sum(price * (1 - discount)), 2), round(sum(price * (1 - discount) * (1 + tax)), 2),
                  round(avg(quantity), 2), round(avg(price), 2), round(avg(discount), 2), count(*)) AS line
                FROM $items WHERE shipped <= date '1998-12-01' - interval 90 days
                GROUP BY flag, status ORDER BY flag, status
              to: {topic: $summary}
          """);
      rig.drain();
      generate(rig.named("$items"));
      rig.drain();

      assertThat(rig.applied("$summary"))
          .extracting(message -> message.fields("line"))
          .containsExactlyInAnyOrder(
              "A|F|37734107.00|56586554400.73|53758257134.87|55909065222.83|25.52|38273.13|0.05|1478493",
              "N|F|991417.00|1487504710.38|1413082168.05|1469649223.19|25.52|38284.47|0.05|38854",
              "N|O|74476040.00|111701729697.74|106118230307.61|110367043872.50|25.50|38249.12|0.05|2920374",
              "R|F|37719753.00|56568041380.90|53741292684.60|55889619119.83|25.51|38250.85|0.05|1478870");
    }
  }

  private static void generate(String topic) {
    Distributions distributions = Distributions.getDefaultDistributions();
    // The pool only feeds the comments, which the query does not read.
    TextPool comments = new TextPool(1 << 20, distributions);
    try (KafkaProducer<byte[], byte[]> producer = TestBroker.kafka().producer(null)) {
      for (LineItem item : new LineItemGenerator(1, 1, 1, distributions, () -> comments)) {
        String json =
            "{\"flag\":\""
                + item.returnFlag()
                + "\",\"status\":\""
                + item.status()
                + "\",\"quantity\":"
                + item.quantity()
                + ",\"price\":"
                + BigDecimal.valueOf(item.extendedPriceInCents(), 2)
                + ",\"discount\":"
                + BigDecimal.valueOf(item.discountPercent(), 2)
                + ",\"tax\":"
                + BigDecimal.valueOf(item.taxPercent(), 2)
                + ",\"shipped\":\""
                + LocalDate.ofEpochDay(item.shipDate())
                + "\"}";
        var _ = producer.send(new ProducerRecord<>(topic, json.getBytes(UTF_8)));
      }
    }
  }
}
