package dev.lakehop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehop.streaming.ledger.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Runs the real program in a folder, in processes of its own, and ends those that are left. */
final class Shell implements AutoCloseable {
  static final Path ROOT = Path.of(System.getProperty("lakehop.root"));

  /** A built {@code lakehop} starts sooner, as it has its class archives. */
  private static final List<String> PROGRAM =
      Optional.ofNullable(System.getProperty("lakehop.program"))
          .map(program -> List.of(ROOT.resolve(program).toString()))
          .orElse(
              List.of(
                  ROOT.resolve("distribution/bin/launch").toString(),
                  System.getProperty("java.class.path"),
                  Lakehop.class.getName()));

  /** How a command ended. */
  record Outcome(int status, String out, String err) {
    List<JsonNode> rows() {
      return out.lines().map(line -> Json.read(line, JsonNode.class)).toList();
    }
  }

  /** A command that may still run. */
  record Job(Process process, Path out, Path err) {
    Outcome finish() {
      await().atMost(Duration.ofMinutes(5)).until(() -> !process.isAlive());
      return soFar();
    }

    Outcome soFar() {
      try {
        return new Outcome(
            process.isAlive() ? -1 : process.exitValue(),
            Files.readString(out),
            Files.readString(err));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    void signal(String name) throws IOException, InterruptedException {
      assertThat(
              new ProcessBuilder("bash", "-c", "kill -" + name + " " + process.pid())
                  .start()
                  .waitFor())
          .isZero();
    }

    void kill() {
      Shell.kill(process);
    }
  }

  final Map<String, String> environment = new HashMap<>();
  private final Path folder;
  private final List<Job> jobs = new CopyOnWriteArrayList<>();

  Shell(Path folder) {
    this.folder = folder;
    environment.put("JAVA_OPTS", "-Xmx768m -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m");
    environment.put("LAKEHOP_BROKER_JARS", System.getProperty("lakehop.broker"));
  }

  /** {@code kill -9} of the process and of all that it started. */
  static void kill(Process process) {
    List<ProcessHandle> all =
        Stream.concat(process.descendants(), Stream.of(process.toHandle())).toList();
    all.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  Job start(String... arguments) throws IOException {
    return start(Stream.concat(PROGRAM.stream(), Stream.of(arguments)).toList());
  }

  /**
   * Runs lines in Bash until one fails. There, {@code ./lakehop} is the program as Maven built it.
   */
  Job type(String lines) throws IOException {
    String script = "program=(\"$@\"); function ./lakehop { \"${program[@]}\" \"$@\"; }\n" + lines;
    return start(
        Stream.concat(Stream.of("bash", "-ec", script, "bash"), PROGRAM.stream()).toList());
  }

  private Job start(List<String> command) throws IOException {
    Path out = Files.createTempFile(folder, ".out", "");
    Path err = Files.createTempFile(folder, ".err", "");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().putAll(environment);
    Job job = new Job(builder.start(), out, err);
    job.process().getOutputStream().close();
    jobs.add(job);
    return job;
  }

  /** Starts {@code run}, and returns once it is ready. */
  Job startStages(int port, String... stages) throws IOException {
    Job job =
        start(
            Stream.concat(Stream.of("run", "--http", "127.0.0.1:" + port), Stream.of(stages))
                .toArray(String[]::new));
    await()
        .atMost(Duration.ofMinutes(3))
        .ignoreExceptions()
        .until(() -> !job.process().isAlive() || !get(port, "/readyz").isEmpty());
    assertThat(job.process().isAlive()).as(job.soFar().err()).isTrue();
    return job;
  }

  static String get(int port, String path) throws IOException {
    try (InputStream body =
        URI.create("http://127.0.0.1:" + port + path)
            .toURL()
            .openConnection(Proxy.NO_PROXY)
            .getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }

  /** Sends lines to a stage's socket, and gives its answer. */
  static String send(int port, String lines) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.getOutputStream().write(lines.getBytes(UTF_8));
      socket.shutdownOutput();
      return new String(socket.getInputStream().readAllBytes(), UTF_8).strip();
    }
  }

  Outcome run(int status, String... arguments) throws IOException {
    Outcome outcome = start(arguments).finish();
    assertThat(outcome.status()).as("%s%n%s", outcome.out(), outcome.err()).isEqualTo(status);
    assertThat(outcome.err()).as("no stack trace").doesNotContain("\tat ");
    return outcome;
  }

  @Override
  public void close() {
    jobs.stream().filter(job -> job.process().isAlive()).forEach(Job::kill);
  }
}
