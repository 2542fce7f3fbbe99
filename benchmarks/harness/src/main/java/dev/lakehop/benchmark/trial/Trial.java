package dev.lakehop.benchmark.trial;

import static java.util.Objects.requireNonNull;

import dev.lakehop.benchmark.data.Data;
import dev.lakehop.benchmark.process.Broker;
import dev.lakehop.benchmark.process.Child;
import dev.lakehop.benchmark.process.Programs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;

/** One system's one run of a job, with topics and a folder of its own that go when it is closed. */
public final class Trial implements AutoCloseable {
  static final String PREFIX = "trial_";
  static final String TABLE = "orders";

  private final String name = PREFIX + Long.toHexString(UUID.randomUUID().getMostSignificantBits());
  private final Stock stock;
  private final Job job;
  private final Contender system;
  private final Data data;
  private final Path folder;
  private final Path table;
  private final Map<Channel, String> topics = new EnumMap<>(Channel.class);
  private final Map<Figure, Double> figures = new EnumMap<>(Figure.class);
  private final ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());

  public Trial(Stock stock, Job job, Contender system, Data data) throws IOException {
    this.stock = stock;
    this.job = job;
    this.system = system;
    this.data = data;
    folder = Files.createDirectories(stock.scratch().resolve(name));
    table = job.input() == Input.TABLE ? stock.table(data) : folder.resolve(TABLE);
    for (Channel channel : Channel.values()) {
      if (channel == Channel.EVENTS && job.input() == Input.TOPIC) {
        topics.put(channel, stock.topic(data));
      } else {
        topics.put(channel, name + "_" + channel.name().toLowerCase(Locale.ROOT));
        broker().create(topic(channel));
      }
    }
  }

  public Data data() {
    return data;
  }

  public Broker broker() {
    return stock.broker();
  }

  public String topic(Channel channel) {
    return requireNonNull(topics.get(channel));
  }

  public Path table() {
    return table;
  }

  /** The input as files of JSON lines. */
  public Path jsonFiles() throws IOException {
    return stock.files(data, Input.JSON);
  }

  public Sender sender() {
    return new Sender(broker(), topic(Channel.EVENTS), data);
  }

  /** Waits for the system's socket source to connect. */
  public Socket accept() throws IOException {
    server.setSoTimeout((int) Duration.ofMinutes(2).toMillis());
    Socket socket = server.accept();
    socket.setTcpNoDelay(true);
    return socket;
  }

  /** Starts the system, to run until it is stopped. */
  public Child start() throws IOException {
    return launch(List.of());
  }

  /** Runs the system until it has taken what is there through every stage, and has ended. */
  public void drain() throws IOException {
    try (Child process = launch(List.of("--drain"))) {
      process.finish();
      noteUsage(process, process.age());
    }
  }

  /** The process has done its work, at this age. */
  public void noteUsage(Child process, double seconds) {
    note(Figure.PROCESS_SECONDS, seconds);
    note(Figure.CPU_SECONDS, process.cpuSeconds());
    note(Figure.PEAK_MEMORY_MB, process.peakMegabytes());
  }

  public void note(Figure figure, double value) {
    figures.put(figure, value);
  }

  public Map<Figure, Double> figures() {
    return new EnumMap<>(figures);
  }

  /** Asks plain Spark about the table, and gives the one row's values and then its seconds. */
  public List<String> query(String format, String sql) throws IOException {
    Path answer = folder.resolve("answer");
    List<String> arguments = List.of(format, table.toString(), sql, answer.toString());
    ProcessBuilder query = stock.programs().peer("spark", "spark.TableQuery", arguments);
    new Child(query.directory(folder.toFile()), stock.programs().log("table-query")).finish();
    return Files.readAllLines(answer);
  }

  private Child launch(List<String> mode) throws IOException {
    Map<String, String> names = names();
    String text =
        Pattern.compile("\\$([A-Z]+)")
            .matcher(Stages.HEAD + String.join("", job.stages()))
            .replaceAll(
                found -> Matcher.quoteReplacement(requireNonNull(names.get(found.group(1)))));
    Files.writeString(folder.resolve("pipeline.yaml"), text);
    Programs programs = stock.programs();
    ProcessBuilder command =
        switch (system) {
          case LAKEHOP -> programs.lakehop(List.of("run"));
          case SPARK -> programs.peer("spark", "spark.PlainSpark", List.of());
          case SPARK_DEFAULTS ->
              programs.peer("spark", "spark.PlainSpark", List.of("--hudi-defaults"));
          case FLINK -> programs.peer("flink", "flink.FlinkSql", List.of(job.name()));
          case KAFKA_STREAMS -> programs.peer("kafka-streams", "streams.WindowedSum", List.of());
        };
    command.command().addAll(mode);
    names.forEach((key, value) -> command.environment().put("BENCHMARK_" + key, value));
    return new Child(
        command.directory(folder.toFile()),
        programs.log(job.name() + "-" + system + "-" + data.rows()));
  }

  private Map<String, String> names() throws IOException {
    Map<String, String> names = new HashMap<>();
    topics.forEach((channel, topic) -> names.put(channel.name(), topic));
    names.put("NAME", name);
    names.put("KAFKA", broker().address());
    names.put("PARTITIONS", Integer.toString(Broker.PARTITIONS));
    names.put("DECLARATION", data.declaration());
    names.put("ROWS", Long.toString(data.rows()));
    names.put("TABLE", table.toString());
    names.put("PORT", Integer.toString(server.getLocalPort()));
    if (job.stages().contains(Stages.FILES)) {
      names.put("FILES", stock.files(data, job.input()).toString());
      names.put("FORMAT", job.input().format());
    }
    return names;
  }

  @Override
  public void close() throws IOException {
    server.close();
    broker().deleteAll(topic -> topic.startsWith(name));
    FileUtils.deleteDirectory(folder.toFile());
  }
}
