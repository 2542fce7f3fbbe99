package dev.lakehop.deploy;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The dashboards and alerts, against a real Prometheus that scrapes the demo from its archive. */
class DashboardsTest {
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @AutoClose Machine machine;

  @BeforeEach
  void createMachine() {
    machine = new Machine(folder);
  }

  @Test
  void theAlertsPassTheirRuleTests() {
    assertThat(
            machine.run("promtool", "check", "config", Prometheus.FOLDER.resolve("prometheus.yml")))
        .contains("SUCCESS");
    assertThat(
            machine.run("promtool", "test", "rules", Prometheus.FOLDER.resolve("alerts.test.yml")))
        .contains("SUCCESS");
  }

  @Test
  void everyPanelAndEveryMetricOfAnAlertHasDataWhileTheDemoRuns() {
    String demo = Loopback.address();
    Machine.Child running =
        machine.start(
            "demo",
            Map.of("JAVA_OPTS", Machine.MODEST_JVM),
            Machine.words(Archives.program("lakehop"), "demo", "--follow", "--http", demo));
    Prometheus prometheus = new Prometheus(machine, Map.of("ingest-service", demo));
    machine.until(
        "rows in all stages", () -> prometheus.query("lakehop_rows_written_total > 0").size() == 4);

    List<String> queries = Stream.concat(panelQueries(), alertMetrics()).distinct().toList();
    assertThat(queries).hasSizeGreaterThan(20);
    for (String query : queries) {
      machine.until(query, () -> !prometheus.query(query).isEmpty());
    }
    Path own =
        machine.write(
            "metrics.txt",
            Loopback.get(demo, "/metrics")
                .body()
                .lines()
                .filter(line -> line.matches("(# \\w+ )?lakehop_.*"))
                .collect(joining("\n", "", "\n")));
    machine.run("sh", "-c", "promtool check metrics < \"$0\"", own);
    assertThat(running.stop()).as(running.log()).isZero();
  }

  /** A panel for one kind of stage needs to have data for only one, so the variables match all. */
  private static Stream<String> panelQueries() {
    return Stream.of("overview.json", "stage.json")
        .map(name -> Machine.read(Machine.ROOT.resolve("deploy/grafana/dashboards").resolve(name)))
        .flatMap(text -> Documents.json(text).findValuesAsText("expr").stream())
        .map(query -> query.replace("$pipeline", "shop").replace("=\"$stage\"", "=~\".+\""))
        .map(query -> query.replace("$__rate_interval", "1m"));
  }

  /** The demo has no socket, so the spool's metrics are looked for in {@link ComposeTest}. */
  private static Stream<String> alertMetrics() {
    return Pattern.compile("lakehop_(?!spool)\\w+")
        .matcher(Machine.read(Prometheus.FOLDER.resolve("alerts.yml")))
        .results()
        .map(java.util.regex.MatchResult::group);
  }
}
