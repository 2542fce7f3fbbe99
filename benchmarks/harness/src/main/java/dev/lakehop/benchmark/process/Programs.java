package dev.lakehop.benchmark.process;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The commands of Lakehop and its peers, all with the same heap and collector. */
public record Programs(Path root, String heap) {
  public ProcessBuilder lakehop(List<String> arguments) {
    ProcessBuilder command = new ProcessBuilder(root.resolve("lakehop").toString());
    command.command().addAll(arguments);
    command.environment().put("JAVA_OPTS", String.join(" ", jvmOptions()));
    return command;
  }

  /** The main class of one of the benchmark's modules, named from {@code dev.lakehop.peer} on. */
  public ProcessBuilder peer(String module, String main, List<String> arguments)
      throws IOException {
    Path target = root.resolve("benchmarks").resolve(module).resolve("target");
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.add("@" + root.resolve("distribution/bin/jvm.options"));
    words.addAll(
        List.of(
            "-XX:+UseParallelGC",
            "-XX:MetaspaceSize=256m",
            "-XX:-UsePerfData",
            "-XX:+UseTransparentHugePages"));
    words.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
    words.addAll(jvmOptions());
    words.add("-cp");
    words.add(
        target.resolve("classes")
            + File.pathSeparator
            + Files.readString(target.resolve("classpath")));
    words.add("dev.lakehop.peer." + main);
    words.addAll(arguments);
    ProcessBuilder command = new ProcessBuilder(words);
    command.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    return command;
  }

  /** Where a process's output is kept until the next one of that name. */
  public Path log(String name) {
    return root.resolve("benchmarks/target/logs").resolve(name + ".log");
  }

  private List<String> jvmOptions() {
    String all =
        "-Xms%s -Xmx%s %s".formatted(heap, heap, System.getenv().getOrDefault("JAVA_OPTS", ""));
    return Pattern.compile("\\s+").splitAsStream(all).toList();
  }
}
