package dev.lakehop.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * A stage with executors on Kubernetes, from the chart's own arguments, account and pod template.
 * The test plays the kubelet: it runs each pod's command as a process on loopback.
 */
@Tag("heavy")
class ExecutorPodsTest {
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void theDriverAsksForPodsThatAreAdmittedAndDoItsTasks() {
    try (Machine machine = new Machine(folder);
        Shop shop = new Shop(folder, folder.toString(), 1000, Map.of())) {
      shop.rig.write("inbox/orders.json", Shop.orders(3000));
      shop.rig.drain("intake");
      ApiServer cluster = new ApiServer(machine);
      cluster.applyChart(
          "--set", "stages.revenue.executors.max=2,stages.revenue.executors.cores=1");
      JsonNode driverPod = createDriverPod(machine, cluster);
      String template =
          cluster.kubectl(
              "get", "configmap", "shop-revenue", "-o", "jsonpath={.data.executor\\.yaml}");

      Map<String, String> environment = environment(driverPod);
      environment.put(
          "JAVA_OPTS",
          environment
                  .get("JAVA_OPTS")
                  .replace("$(POD_IP)", "127.0.0.1")
                  .replace("$(POD_NAME)", environment.get("POD_NAME"))
                  .replace("https://kubernetes.default.svc:443", cluster.url())
                  .replace(
                      "/etc/lakehop/executor.yaml", machine.write("pod.yaml", template).toString())
              + " "
              + Machine.MODEST_JVM);
      String token = cluster.kubectl("create", "token", "shop-revenue").strip();
      environment.put("KUBECONFIG", cluster.config("driver", token).toString());
      Path program = Archives.program("aggregate-service");
      Machine.Child driver =
          machine.start(
              "driver", environment, Machine.words(program, "-f", shop.file(), "--drain"));

      machine.until("an executor's pod", () -> cluster.all("pods").size() == 2);
      JsonNode pod =
          cluster.all("pods").stream()
              .filter(p -> p.at("/metadata").has("ownerReferences"))
              .findAny()
              .orElseThrow();
      String command = pod.at("/spec/containers/0/command/0").asText();
      Map<String, String> variables = environment(pod);
      variables.put("SPARK_LOCAL_DIRS", folder.toString());
      variables.put("JAVA_OPTS", Machine.MODEST_JVM);
      Machine.Child executor =
          machine.start(
              "executor",
              variables,
              List.of(command.replace("/opt/lakehop/bin", program.getParent().toString())));

      assertThat(driver.status()).as("%s%n%s", driver.log(), executor.log()).isZero();
      assertThat(variables).containsKey("_SPARK_AUTH_SECRET");
      assertThat(driver.log().lines().map(line -> Documents.json(line).get("message").asText()))
          .anyMatch(message -> message.startsWith("revenue: read 3,000"));
      assertThat(cluster.all("pods")).as("the driver's own pod alone").hasSize(1);
    }
  }

  /** Does the work of the StatefulSet's controller. */
  private static JsonNode createDriverPod(Machine machine, ApiServer cluster) {
    JsonNode set =
        Documents.json(cluster.kubectl("get", "statefulset", "shop-revenue", "-o", "json"));
    String pod =
        """
        {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "shop-revenue-0"}, "spec": %s}
        """
            .formatted(set.at("/spec/template/spec"));
    return Documents.json(
        cluster.kubectl("create", "-o", "json", "-f", machine.write("driver.json", pod)));
  }

  private static Map<String, String> environment(JsonNode pod) {
    Map<String, String> fields =
        Map.of("status.podIP", "127.0.0.1", "metadata.name", pod.at("/metadata/name").asText());
    Map<String, String> variables = new HashMap<>();
    for (JsonNode variable : pod.at("/spec/containers/0/env")) {
      String field = variable.at("/valueFrom/fieldRef/fieldPath").asText();
      variables.put(
          variable.get("name").asText(),
          fields.getOrDefault(field, variable.path("value").asText()));
    }
    return variables;
  }
}
