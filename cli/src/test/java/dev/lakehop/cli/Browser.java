package dev.lakehop.cli;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehop.streaming.ledger.Json;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Headless Chromium with one tab, driven through its DevTools protocol on loopback. */
final class Browser implements AutoCloseable {
  private final Process process;
  private final BlockingQueue<String> messages = new LinkedBlockingQueue<>();
  private final WebSocket tab;
  private int calls;

  static Optional<Path> program() {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(folder -> Path.of(folder, "chromium"))
        .filter(Files::isExecutable)
        .findFirst();
  }

  Browser(Path profile) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                program().orElseThrow().toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--remote-debugging-port=0",
                "--window-size=1100,900",
                "--user-data-dir=" + profile,
                "about:blank"));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox");
    }
    process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      URI address =
          await()
              .atMost(Duration.ofMinutes(1))
              .ignoreExceptions()
              .until(() -> tabOf(profile), Objects::nonNull);
      tab =
          HttpClient.newHttpClient().newWebSocketBuilder().buildAsync(address, new Inbox()).join();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private static URI tabOf(Path profile) throws IOException {
    int port = Integer.parseInt(Files.readAllLines(profile.resolve("DevToolsActivePort")).get(0));
    return Json.read(Shell.get(port, "/json"), JsonNode.class).findParents("type").stream()
        .filter(target -> target.get("type").asText().equals("page"))
        .map(target -> URI.create(target.get("webSocketDebuggerUrl").asText()))
        .findFirst()
        .orElseThrow();
  }

  void open(String address) throws InterruptedException {
    call("Page.navigate", Map.of("url", address));
  }

  void prefer(String colorScheme) throws InterruptedException {
    call(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colorScheme))));
  }

  /** The value of a JavaScript expression in the page. */
  JsonNode evaluate(String expression) throws InterruptedException {
    JsonNode result =
        call("Runtime.evaluate", Map.of("expression", expression, "returnByValue", true));
    assertThat(result.get("exceptionDetails")).isNull();
    return result.at("/result/value");
  }

  byte[] screenshot() throws InterruptedException {
    return Base64.getDecoder()
        .decode(call("Page.captureScreenshot", Map.of()).get("data").asText());
  }

  private JsonNode call(String method, Map<String, ?> parameters) throws InterruptedException {
    tab.sendText(Json.write(Map.of("id", ++calls, "method", method, "params", parameters)), true)
        .join();
    JsonNode reply;
    do {
      reply = Json.read(requireNonNull(messages.poll(1, TimeUnit.MINUTES), method), JsonNode.class);
    } while (reply.path("id").asInt() != calls);
    assertThat(reply.get("error")).isNull();
    return reply.get("result");
  }

  @Override
  public void close() {
    Shell.kill(process);
  }

  private final class Inbox implements WebSocket.Listener {
    private final StringBuilder message = new StringBuilder();

    @Override
    public CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
      message.append(part);
      if (last) {
        messages.add(message.toString());
        message.setLength(0);
      }
      socket.request(1);
      return null;
    }
  }
}
