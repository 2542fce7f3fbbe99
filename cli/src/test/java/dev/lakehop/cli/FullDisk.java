package dev.lakehop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.lakehop.testkit.Message;
import dev.lakehop.testkit.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A disk that is really full. It mounts a tmpfs, which takes root, so it runs only when named. */
class FullDisk extends WholePipeline {
  private static final int PAGE = 4096;
  private static final int SIZE = 16 << 20;

  private Path disk;

  @BeforeEach
  void mount() throws Exception {
    disk = Files.createDirectory(folder.resolve("disk"));
    run("mount", "-t", "tmpfs", "-o", "size=" + SIZE, "tmpfs", disk.toString());
  }

  @AfterEach
  void unmount() throws Exception {
    run("umount", "--lazy", disk.toString());
  }

  private static void run(String... command) throws Exception {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String said = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(said).isZero();
  }

  private void leave(long room) throws IOException {
    Path filler = disk.resolve("filler");
    Files.deleteIfExists(filler);
    Files.write(
        filler, new byte[(int) Math.max(0, Files.getFileStore(disk).getUsableSpace() - room)]);
  }

  /** Gives the stage more and more room, so that it meets the end at one step after another. */
  private void squeeze(String stage) throws IOException {
    for (int room = 0; ; room += Math.max(PAGE, room / 2)) {
      leave(room);
      Throwable failure = catchThrowable(() -> rig.drain(stage));
      if (failure == null) {
        assertThat(room).as("%s has met a full disk", stage).isPositive();
        leave(SIZE);
        return;
      }
      assertThat(failure)
          .as("with room for %d", room)
          .hasMessageContainingAll("No space left", "have room");
      assertThat(room).isLessThan(SIZE);
    }
  }

  @Test
  void checkpointsAndTablesStopTheirStagesWhichGoOnOnceThereIsRoom() throws IOException {
    writePipeline("disk/state", "disk/lake");
    for (int round = 0; round < 2; round++) {
      feed(3000);
      rig.drain("intake");
      for (String stage : List.of("sums", "store", "log")) {
        squeeze(stage);
      }
      rig.drain();
    }

    assertExactlyOnce();
  }

  @Test
  void aSpoolHoldsItsSendersUpAndAcknowledgesNothingThatItLacks() throws Exception {
    int port = Ports.free();
    rig.pipeline(
        """
        state: disk/state
        topics: {$in: {format: text, partitions: 1}}
        ingest: {intake: {from: {listen: "127.0.0.1:%d", format: text}, to: {topic: $in}}}
        """
            .formatted(port));
    leave(0);
    assertThatThrownBy(() -> rig.start("intake")).hasMessageContaining("No space left");
    leave(SIZE);
    rig.start("intake");
    leave(0);
    List<String> lines = IntStream.range(0, 50_000).mapToObj(n -> "line " + n).toList();
    FutureTask<String> answer = new FutureTask<>(() -> Shell.send(port, String.join("\n", lines)));
    new Thread(answer).start();

    await().atMost(Duration.ofMinutes(1)).until(() -> rig.err().contains("senders wait"));
    assertThat(answer).isNotDone();
    leave(SIZE);
    assertThat(answer.get()).isEqualTo("ok " + lines.size());
    rig.drain();
    assertThat(rig.records("$in").stream().map(Message::value)).isEqualTo(lines);
  }
}
