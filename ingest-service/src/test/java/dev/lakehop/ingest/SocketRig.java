package dev.lakehop.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.streaming.stage.RunningStage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** Tests whose stage listens on, or connects to, a port of its own on loopback. */
abstract class SocketRig extends IngestRig {
  int port;

  @BeforeEach
  void findPort() throws IOException {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = probe.getLocalPort();
    }
  }

  String listen(String more) {
    return "listen: '127.0.0.1:%d', format: json%s".formatted(port, more);
  }

  Socket connect() throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(60_000);
    return socket;
  }

  /** Sends the text, half-closes, and gives the answer. */
  String send(String text) {
    try (Socket socket = connect()) {
      return send(socket, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String send(Socket socket, String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(UTF_8));
    socket.shutdownOutput();
    return answer(socket);
  }

  static String answer(Socket socket) throws IOException {
    return new String(socket.getInputStream().readAllBytes(), UTF_8);
  }

  static void stop(RunningStage stage) {
    stage.stop();
    stage.ended().join();
  }

  Path spool() {
    return rig.observe("intake").folder().local().orElseThrow().resolve("spool");
  }

  List<Path> segments() {
    try (Stream<Path> files = Files.list(spool())) {
      return files.filter(file -> file.toString().endsWith(".lines")).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
