package dev.lakehop.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehop.streaming.stage.RunningStage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SocketTest extends SocketRig {
  @Test
  void manySendersAreEachAcknowledgedThroughASmallSpoolThatIsThenTrimmed() {
    pipeline(ID, listen(", spool_size: 300KB"));
    RunningStage running = rig.start("intake");
    List<CompletableFuture<String>> answers =
        IntStream.range(0, 8)
            .mapToObj(n ->
                CompletableFuture.supplyAsync(
                    () -> send(lines(n * 10_000, (n + 1) * 10_000)),
                    task -> new Thread(task).start()))
            .toList();
    assertThat(answers).extracting(CompletableFuture::join).containsOnly("ok 10000\n");
    await(() -> lag() == 0);
    stop(running);
    List<Integer> ids = ids();
    for (int n : range(0, 8)) {
      assertThat(ids.stream().filter(id -> id / 10_000 == n).toList())
          .isEqualTo(range(n * 10_000, (n + 1) * 10_000));
    }
    assertThat(batches().stream().flatMap(batch -> batch.input().stream()))
        .allMatch(span -> span.to() - span.from() < 500_000);
    assertThat(segments().stream().mapToLong(file -> file.toFile().length()).sum())
        .isLessThan(300_000);
  }

  @Test
  void badLongAndCutLinesAreDeadLettersAndTheRestGoOn() throws IOException {
    pipeline(ID, listen(""));
    rig.start("intake");
    assertThat(send(lines(0, 1) + "bad\n" + "x".repeat(9 << 20) + "\n\n{\"id\":1}"))
        .isEqualTo("ok 5\n");
    try (Socket socket = connect()) {
      socket.getOutputStream().write((lines(2, 3) + "{\"id\":3").getBytes(UTF_8));
      await(() -> ids().size() == 3);
      socket.setSoLinger(true, 0);
    }
    await(() -> letters().size() == 3);
    assertThat(ids()).isEqualTo(range(0, 3));
    assertThat(letters())
        .map(letter -> letter.replaceFirst(":\\d+", ""))
        .containsExactly(
            "malformed 127.0.0.1 line 2",
            "too_large 127.0.0.1 line 3",
            "malformed 127.0.0.1 line 2");
    assertThat(rig.deadLetters().get(2).message()).contains("connection broke");
    assertThat(rig.deadLetters().get(2).value()).asString(UTF_8).isEqualTo("{\"id\":3");
  }

  @Test
  void sendersPastTheLimitAreTurnedAwayAndSilentOnesCutOff() throws IOException {
    pipeline(ID, listen(", max_connections: 1"));
    RunningStage running = rig.start("intake");
    try (Socket first = connect();
        Socket second = connect()) {
      assertThat(answer(second)).isEqualTo("error too many connections\n");
      assertThat(send(first, "")).isEqualTo("ok 0\n");
    }
    stop(running);
    pipeline(ID, listen(", idle_timeout: 500ms"));
    rig.start("intake");
    try (Socket silent = connect()) {
      silent.getOutputStream().write(lines(0, 2).getBytes(UTF_8));
      assertThat(answer(silent)).isEqualTo("error idle after 2\n");
    }
  }

  @Test
  void aPortInUseIsSaidPlainly() throws IOException {
    pipeline(ID, listen(""));
    try (ServerSocket taken = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(() -> rig.start("intake"))
          .hasMessageContaining("cannot listen on 127.0.0.1:" + taken.getLocalPort());
    }
  }

  @Test
  void aStopKeepsWhatTheServerHasSentThoughTheSpoolIsFull() throws IOException {
    pipeline(
        ID,
        "connect: '127.0.0.1:%d', format: json, spool_size: 300KB".formatted(port),
        ", every: 1h");
    try (ServerSocket server = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      RunningStage running = rig.start("intake");
      try (Socket client = server.accept()) {
        client.getOutputStream().write(lines(0, 1).getBytes(UTF_8));
        await(() -> ids().size() == 1);
        client.getOutputStream().write(lines(1, 40_000).getBytes(UTF_8));
        stop(running);
      }
    }
    rig.drain();
    assertThat(ids()).isEqualTo(range(0, 40_000));
  }

  @Test
  void connectWaitsForItsServerAndReconnects() throws IOException {
    pipeline(
        "{partitions: 1, columns: {value: string}}",
        "connect: '127.0.0.1:%d', format: text".formatted(port));
    rig.start("intake");
    await(() -> rig.err().contains("waiting for 127.0.0.1"));
    try (ServerSocket server = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      for (String line : List.of("\u4f60\u597d \"you\"\n", "again\n")) {
        try (Socket client = server.accept()) {
          client.getOutputStream().write(line.getBytes(UTF_8));
        }
      }
    }
    await(() -> values().size() == 2);
    assertThat(values())
        .containsExactly("{\"value\":\"\u4f60\u597d \\\"you\\\"\"}", "{\"value\":\"again\"}");
  }
}
