package dev.lakehop.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.pipeline.Ingest;
import dev.lakehop.streaming.kafka.Pause;
import dev.lakehop.streaming.ledger.Entry;
import dev.lakehop.streaming.stage.RunningStage;
import dev.lakehop.testkit.Message;
import dev.lakehop.testkit.Rig;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of this service share: a stage "intake" that fills the topic "$in". */
abstract class IngestRig {
  static final String ID = "{partitions: 1, columns: {id: int not null}}";

  @TempDir Path folder;
  Rig rig;

  @BeforeEach
  void open() throws IOException {
    rig = new Rig(folder, new IngestService());
    Files.createDirectories(folder.resolve("inbox"));
  }

  @AfterEach
  void close() {
    rig.close();
  }

  void pipeline(String topic, String from) {
    pipeline(topic, from, "");
  }

  void pipeline(String topic, String from, String more) {
    rig.pipeline(
        "topics: {$in: %s}\ningest:\n  intake: {from: {%s}, to: {topic: $in}%s}"
            .formatted(topic, from, more));
  }

  Path inbox(String name) {
    return folder.resolve("inbox").resolve(name);
  }

  Path put(String name, String text) throws IOException {
    return put(name, text.getBytes(UTF_8));
  }

  Path put(String name, byte[] bytes) throws IOException {
    Files.createDirectories(inbox(name).getParent());
    return Files.write(inbox(name), bytes);
  }

  void append(String name, String text) throws IOException {
    Files.writeString(inbox(name), text, StandardOpenOption.APPEND);
  }

  static void age(Path file, Duration age) throws IOException {
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(age)));
  }

  static byte[] gzip(byte[] plain) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(plain);
    }
    return packed.toByteArray();
  }

  static String each(int from, int to, IntFunction<String> text) {
    return IntStream.range(from, to).mapToObj(text).collect(joining());
  }

  /** JSON lines with these ids. */
  static String lines(int from, int to) {
    return each(from, to, id -> "{\"id\":" + id + "}\n");
  }

  static List<Integer> range(int from, int to) {
    return IntStream.range(from, to).boxed().toList();
  }

  List<String> values() {
    return rig.records("$in").stream().map(Message::value).toList();
  }

  List<Integer> ids() {
    return rig.records("$in").stream().map(message -> message.json().get("id").asInt()).toList();
  }

  /** Each waiting dead letter as its reason and its origin's last part. */
  List<String> letters() {
    return rig.deadLetters().stream()
        .map(letter -> letter.reason().label() + " " + letter.origin().replaceFirst(".*/", ""))
        .toList();
  }

  List<Entry.Done> batches() {
    return rig.observe("intake").ledger().history();
  }

  long lag() {
    return new IngestService().lag((Ingest) rig.pipeline().stage("intake"), rig.observe("intake"));
  }

  static void stop(RunningStage stage) {
    stage.stop();
    stage.ended().join();
  }

  static void await(BooleanSupplier condition) {
    for (int tries = 0; !condition.getAsBoolean(); tries++) {
      assertThat(tries).as("tries at the condition").isLessThan(1200);
      Pause.of(Duration.ofMillis(50));
    }
  }
}
