package dev.lakehop.benchmark.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A process that the benchmark started, and what it has used of the machine. */
public final class Child implements AutoCloseable {
  private static final Pattern PEAK = Pattern.compile("VmHWM:\\s+(\\d+) kB");
  private static final double TICKS_A_SECOND = 100;

  private final Process process;
  private final Path log;
  private final long started = System.nanoTime();
  private volatile double cpuSeconds;
  private volatile double peakMegabytes;

  /** Starts the command, with both of its outputs going to the log. */
  public Child(ProcessBuilder command, Path log) throws IOException {
    this.log = log;
    Files.createDirectories(log.getParent());
    process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    Thread sampler = new Thread(this::sample, "usage");
    sampler.setDaemon(true);
    sampler.start();
  }

  private void sample() {
    Path proc = Path.of("/proc", Long.toString(process.pid()));
    try {
      while (process.isAlive()) {
        String stat = Files.readString(proc.resolve("stat"));
        // User and system time, its own and that of the commands that it ran.
        cpuSeconds =
            Pattern.compile(" ")
                    .splitAsStream(stat.substring(stat.lastIndexOf(')')))
                    .skip(12)
                    .limit(4)
                    .mapToLong(Long::parseLong)
                    .sum()
                / TICKS_A_SECOND;
        Matcher peak = PEAK.matcher(Files.readString(proc.resolve("status")));
        if (peak.find()) {
          peakMegabytes = Long.parseLong(peak.group(1)) / 1024.0;
        }
        Waiting.pause(Duration.ofMillis(50));
      }
    } catch (IOException ended) {
      // The files go with the process, and the last sample stands.
    }
  }

  /** Seconds since its command was given. */
  public double age() {
    return (System.nanoTime() - started) / 1e9;
  }

  public double cpuSeconds() {
    return cpuSeconds;
  }

  public double peakMegabytes() {
    return peakMegabytes;
  }

  /** Waits for it to end by itself, and to end well. */
  public void finish() {
    int status = process.onExit().join().exitValue();
    if (status != 0) {
      throw failure("exit status " + status);
    }
  }

  void requireAlive() {
    if (!process.isAlive()) {
      throw failure("ended early, with exit status " + process.exitValue());
    }
  }

  Failure failure(String cause) {
    return new Failure(cause + ". See " + log);
  }

  /** Asks it to stop, and kills it if it has not after a minute. */
  @Override
  public void close() {
    process.destroy();
    process.onExit().completeOnTimeout(process, 1, TimeUnit.MINUTES).join();
    process.destroyForcibly().onExit().join();
  }
}
