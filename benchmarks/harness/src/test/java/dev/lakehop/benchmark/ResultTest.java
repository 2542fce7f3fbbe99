package dev.lakehop.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lakehop.benchmark.data.Data;
import dev.lakehop.benchmark.trial.Contender;
import dev.lakehop.benchmark.trial.Figure;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ResultTest {
  private static Result result(Contender system, double cpuSeconds, double... rates) {
    return new Result(
        "ingest",
        new Workload.Entrant(system, "exactly once"),
        new Data(2_000, 1_000),
        Arrays.stream(rates)
            .mapToObj(rate -> Map.of(Figure.ROWS_PER_SECOND, rate, Figure.CPU_SECONDS, cpuSeconds))
            .toList());
  }

  @Test
  void aPeersLineHasItsMedianItsRangeAndHowManyTimesBetterLakehopIs() throws IOException {
    Result lakehop = result(Contender.LAKEHOP, 10, 1_200_000);
    JsonNode line =
        new ObjectMapper()
            .readTree(result(Contender.FLINK, 40, 900_000, 300_000, 400_000).json(lakehop));
    assertThat(line.get("system").asText()).isEqualTo("flink");
    assertThat(line.get("rows_per_second")).hasToString("400000");
    assertThat(line.at("/range/rows_per_second")).hasToString("[300000,900000]");
    assertThat(line.get("ratio")).hasToString("{\"rows_per_second\":3,\"cpu_seconds\":4}");
  }
}
