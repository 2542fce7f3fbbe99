package dev.lakehop.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;

/** What a running pipeline takes of its machine at one moment. */
record Footprint(Map<Footprint.Measure, Long> sizes, double cpuSeconds) {
  /** Each with the swing that it has under a steady load. */
  enum Measure {
    HEAP(4 << 20),
    METASPACE(2 << 20),
    THREADS(8),
    OPEN_FILES(16),
    STATE(1 << 20),
    SPOOL(512 << 10),
    SCRATCH(2 << 20);

    final long swing;

    Measure(long swing) {
      this.swing = swing;
    }
  }

  /** Collects the process's garbage first, and leaves a count of its objects in a file. */
  static Footprint of(Shell.Job job, int http, Path state, Path spool, Path scratch, Path objects)
      throws IOException, InterruptedException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process counting =
        new ProcessBuilder(jcmd, String.valueOf(job.process().pid()), "GC.class_histogram")
            .redirectOutput(objects.toFile())
            .start();
    assertThat(counting.waitFor()).isZero();
    String total = Files.readString(objects).strip();
    String metrics = Shell.get(http, "/metrics");
    return new Footprint(
        new EnumMap<>(
            Map.of(
                Measure.HEAP, Long.parseLong(total.substring(total.lastIndexOf(' ') + 1)),
                Measure.METASPACE, metric(metrics, "jvm_memory_used_bytes.*\"Metaspace\""),
                Measure.THREADS, metric(metrics, "jvm_threads_live_threads"),
                Measure.OPEN_FILES, metric(metrics, "process_files_open_files"),
                Measure.STATE, bytes(state),
                Measure.SPOOL, bytes(spool),
                Measure.SCRATCH, bytes(scratch))),
        job.process().info().totalCpuDuration().orElseThrow().toMillis() / 1000.0);
  }

  private static long metric(String metrics, String start) {
    Matcher line = Pattern.compile("(?m)^" + start + ".* (\\S+)$").matcher(metrics);
    assertThat(line.find()).as(start).isTrue();
    return (long) Double.parseDouble(line.group(1));
  }

  private static long bytes(Path folder) {
    // Files come and go during the walk.
    return await().ignoreExceptions().until(() -> FileUtils.sizeOf(folder.toFile()), n -> n >= 0);
  }
}
