package dev.lakehop.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** Ports and requests on this machine. */
final class Loopback {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final AtomicInteger NEXT_PORT =
      new AtomicInteger(21_000 + new Random().nextInt(8000));

  private Loopback() {}

  /** A free port, below those that the system hands out by itself while a server is starting. */
  static int port() {
    while (true) {
      int port = NEXT_PORT.incrementAndGet();
      try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return port;
      } catch (IOException taken) {
        // The next one may be free.
      }
    }
  }

  static String address() {
    return "127.0.0.1:" + port();
  }

  static HttpResponse<String> get(String address, String path) {
    try {
      return HTTP.send(
          HttpRequest.newBuilder(URI.create("http://" + address + path)).build(),
          HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  static boolean isReady(String address) {
    return get(address, "/readyz").statusCode() == 200;
  }

  /** The sum of a metric's series, or NaN if it has none. */
  static double metric(String address, String name) {
    return get(address, "/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith(name + "{"))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .reduce(Double::sum)
        .orElse(Double.NaN);
  }

  /** Sends lines to a socket ingest, and gives its answer. */
  static String send(int port, String lines) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.getOutputStream().write(lines.getBytes(UTF_8));
      socket.shutdownOutput();
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
