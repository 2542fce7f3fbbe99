package dev.lakehop.deploy;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * A Spark standalone master and two workers on loopback, with Spark's jars and none of Lakehop's.
 */
final class SparkCluster {
  private static final Path HOME = Machine.ROOT.resolve("deploy/tests/target/spark");

  private final Machine machine;
  private final int port = Loopback.port();
  private final List<Machine.Child> workers = new ArrayList<>();

  SparkCluster(Machine machine) {
    this.machine = machine;
    Machine.Child master = start("master", "master.Master", "--port", port);
    machine.until("the master", () -> master.log().contains("New state: ALIVE"));
    for (String name : List.of("worker-1", "worker-2")) {
      Path work = machine.folder().resolve(name);
      workers.add(
          start(name, "worker.Worker", "--cores", 1, "--memory", "4g", "--work-dir", work, url()));
    }
    machine.until("two workers", () -> master.log().split("Registering worker", -1).length == 3);
  }

  private Machine.Child start(String name, String program, Object... arguments) {
    return machine.start(
        name,
        Map.of(
            "SPARK_HOME", HOME.toString(),
            "SPARK_SCALA_VERSION", "2.13",
            "SPARK_LOCAL_IP", "127.0.0.1",
            "SPARK_LOCAL_HOSTNAME", "127.0.0.1"),
        Machine.words(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            List.of(Machine.MODEST_JVM.split(" ")),
            "@" + Machine.ROOT.resolve("distribution/bin/jvm.options"),
            "-cp",
            HOME.resolve("jars/*"),
            "org.apache.spark.deploy." + program,
            List.of("--host", "127.0.0.1", "--webui-port", Loopback.port()),
            List.of(arguments)));
  }

  String url() {
    return "spark://127.0.0.1:" + port;
  }

  /** The executors' processes, oldest first. */
  List<ProcessHandle> executors() {
    return workers.stream()
        .flatMap(worker -> worker.process().children())
        .filter(child -> child.info().command().orElse("").endsWith("java"))
        .sorted(Comparator.comparing(child -> child.info().startInstant().orElse(Instant.MAX)))
        .toList();
  }
}
