package dev.lakehop.streaming.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.lakehop.pipeline.Address;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.metrics.ProcessMeters;
import dev.lakehop.streaming.page.StatusPage;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The read-only HTTP side of a running process. */
public final class Endpoints implements AutoCloseable {
  private static final String TEXT = "text/plain; charset=utf-8";

  private record Reply(int status, String type, String body) {}

  private final HttpServer server;
  private final StageHost host;
  private final PrometheusMeterRegistry meters;
  private final Watchdog watchdog;

  /** A slow client must not keep a probe waiting. */
  private final ExecutorService threads = Executors.newCachedThreadPool();

  public Endpoints(
      Address address, StageHost host, PrometheusMeterRegistry meters, Duration stuckAfter) {
    this.host = host;
    this.meters = meters;
    try {
      server = HttpServer.create(address.resolve(), 0);
    } catch (IOException e) {
      throw new LakehopException(
          "cannot serve HTTP on %s: %s".formatted(address, e.getMessage()), e);
    }
    ProcessMeters.register(meters, host.labels());
    watchdog = new Watchdog(host, stuckAfter);
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      Reply reply = path.equals("/") ? page(exchange) : answer(path);
      byte[] body = reply.body().getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", reply.type());
      exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
      exchange.sendResponseHeaders(reply.status(), body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private Reply answer(String path) {
    return switch (path) {
      case "/metrics" ->
          new Reply(200, "text/plain; version=0.0.4; charset=utf-8", meters.scrape());
      case "/readyz" -> verdict(host.ready(), "ready", "not ready");
      case "/healthz" -> {
        List<String> complaints = watchdog.complaints();
        yield verdict(complaints.isEmpty(), "healthy", String.join("\n", complaints));
      }
      default -> rows(path).orElse(new Reply(404, TEXT, "not found\n"));
    };
  }

  /** The name in the request counts too: a web page can point a name of its own at loopback. */
  private Reply page(HttpExchange exchange) {
    boolean local =
        server.getAddress().getAddress().isLoopbackAddress()
            && String.valueOf(exchange.getRequestHeaders().getFirst("Host"))
                .matches("(localhost|127(\\.\\d+){3}|\\[::1])(:\\d+)?");
    StatusPage page = new StatusPage(host.around(), host.stages());
    return new Reply(
        200,
        "text/html; charset=utf-8",
        page.render(local || host.around().pipeline().showRecords()));
  }

  private static Reply verdict(boolean good, String yes, String no) {
    return new Reply(good ? 200 : 503, TEXT, (good ? yes : no) + "\n");
  }

  private Optional<Reply> rows(String path) {
    return host.stages().stream()
        .filter(stage -> path.equals("/rows/" + stage.stage().name()))
        .flatMap(stage -> stage.sink().stream())
        .filter(RowsOnShow.class::isInstance)
        .map(sink -> ((RowsOnShow) sink).rows().stream().map(row -> row + "\n").collect(joining()))
        .findFirst()
        .map(body -> new Reply(200, "application/x-ndjson", body));
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
    watchdog.close();
  }
}
