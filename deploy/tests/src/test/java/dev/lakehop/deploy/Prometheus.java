package dev.lakehop.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real Prometheus on loopback, with the project's configuration and rules. */
final class Prometheus {
  static final Path FOLDER = Machine.ROOT.resolve("deploy/prometheus");

  private final String address = Loopback.address();

  /** Scrapes these addresses in place of the hosts that the configuration names. */
  Prometheus(Machine machine, Map<String, String> targets) {
    String config =
        Machine.read(FOLDER.resolve("prometheus.yml"))
            .lines()
            .flatMap(line -> redirected(line, targets))
            .collect(joining("\n"))
            .replace("scrape_interval: 5s", "scrape_interval: 1s")
            .replace("alerts.yml", FOLDER.resolve("alerts.yml").toString());
    machine.start(
        "prometheus",
        Map.of(),
        List.of(
            "prometheus",
            "--config.file=" + machine.write("prometheus.yml", config),
            "--storage.tsdb.path=" + machine.folder().resolve("prometheus"),
            "--web.listen-address=" + address));
    machine.until("Prometheus", () -> Loopback.get(address, "/-/ready").statusCode() == 200);
  }

  /** A target that has no stand-in is left out, so that no name is ever looked up. */
  private static Stream<String> redirected(String line, Map<String, String> targets) {
    return !line.contains("targets:")
        ? Stream.of(line)
        : targets.entrySet().stream()
            .filter(target -> line.contains(target.getKey() + ":8080"))
            .map(target -> line.replace(target.getKey() + ":8080", target.getValue()));
  }

  /** The series that a query gives now, without those whose value is not a number. */
  List<JsonNode> query(String expression) {
    JsonNode answer =
        Documents.json(
            Loopback.get(address, "/api/v1/query?query=" + URLEncoder.encode(expression, UTF_8))
                .body());
    assertThat(answer.get("status").asText()).as("%s: %s", expression, answer).isEqualTo("success");
    return Documents.elements(answer.at("/data/result"))
        .filter(series -> !series.at("/value/1").asText().equals("NaN"))
        .toList();
  }
}
