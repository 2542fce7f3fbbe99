package dev.lakehop.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The Helm chart, against a real API server that enforces the restricted pod standard. */
class ChartTest {
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @AutoClose Machine machine;

  @BeforeEach
  void createMachine() {
    machine = new Machine(folder);
  }

  private static List<String> each(List<JsonNode> objects, String pointer) {
    return objects.stream().map(object -> object.at(pointer).asText()).toList();
  }

  @Test
  void theApiServerTakesOneWorkloadForEachStageWithEveryOptionOn() {
    machine.run("helm", "lint", "--strict", ApiServer.CHART);
    ApiServer cluster = new ApiServer(machine);
    cluster.applyChart();
    assertThat(each(cluster.all("statefulsets"), "/spec/template/spec/containers/0/name"))
        .containsExactly(
            "incremental-exporter", "ingest-service", "aggregate-service", "lake-writer");
    assertThat(cluster.all("servicemonitors")).hasSize(4);

    String values =
        """
        image: {pullSecrets: [registry]}
        tools: {enabled: true}
        serviceMonitor: {labels: {release: monitoring}}
        defaults: {keda: {enabled: true, authentication: kafka}, secrets: [kafka], secretFiles: [trust]}
        stages:
          intake: {replicas: 3, serviceType: LoadBalancer, resources: {limits: {memory: 5Gi}}}
          revenue: {executors: {max: 4}, keda: {enabled: false}, nodeSelector: {disk: ssd}}
        """;
    cluster.applyChart("--values", machine.write("values.yaml", values));
    List<JsonNode> sets = cluster.all("statefulsets");
    assertThat(sets.get(1).at("/spec/replicas").asInt()).isEqualTo(3);
    assertThat(each(sets, "/spec/template/spec/containers/0/resources/limits/memory"))
        .containsExactly("3Gi", "5Gi", "3Gi", "3Gi");
    assertThat(each(cluster.all("roles"), "/metadata/name")).containsExactly("shop-revenue");
    assertThat(cluster.all("deployments")).hasSize(1);
    List<JsonNode> scaled = cluster.all("scaledobjects");
    assertThat(each(scaled, "/spec/scaleTargetRef/name"))
        .containsExactly("shop-feed", "shop-store");
    assertThat(scaled.get(1).at("/spec/triggers/0/metadata/consumerGroup").asText())
        .isEqualTo("shop.store");

    String executor =
        cluster.kubectl(
            "get", "configmap", "shop-revenue", "-o", "jsonpath={.data.executor\\.yaml}");
    String pod = executor.replace("metadata:\n", "metadata:\n  name: executor\n");
    cluster.kubectl("create", "--dry-run=server", "-f", machine.write("executor.yaml", pod));
  }

  @Test
  void anotherPipelineReplacesTheShopAndItsStagesGetNamesThatKubernetesTakes() {
    String pipeline =
        """
        name: logs
        kafka: {bootstrap.servers: "broker:9092"}
        ingest:
          Web_logs: {from: {files: a, format: text}, to: console}
          web-logs: {from: {files: b, format: text}, to: console}
        """;
    String rendered =
        machine.run(
            List.of("helm", "template", "x", ApiServer.CHART, "-s", "templates/statefulset.yaml"),
            "--set-file=pipeline=" + machine.write("logs.yaml", pipeline));

    assertThat(rendered.lines().filter(line -> line.startsWith("  name: ")))
        .hasSize(2)
        .doesNotHaveDuplicates()
        .allMatch(line -> line.matches("  name: [a-z][-a-z0-9]*"));
  }

  @ParameterizedTest
  @CsvSource({
    "stages.store.replicas=2, has one driver",
    "stages.stoer.replicas=1, no such stage",
    "stages.store.executor.max=2, executor",
    "pipeline=name: shop, kafka"
  })
  void valuesThatCannotWorkAreRefused(String value, String message) {
    Machine.Child helm = machine.attempt("helm", "template", ApiServer.CHART, "--set", value);

    assertThat(helm.status()).isEqualTo(1);
    assertThat(helm.log()).contains(message);
  }
}
