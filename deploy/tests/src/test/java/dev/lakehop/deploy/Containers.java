package dev.lakehop.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehop.testkit.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Runs a Compose file's services as plain processes. Commands, environment and files are the file's
 * own; only what a container would give is replaced: its paths, its ports and the broker.
 */
final class Containers {
  static final Path FILE = Machine.ROOT.resolve("deploy/compose/compose.yaml");

  final JsonNode services;
  final int linesPort = Loopback.port();
  private final Machine machine;
  private final Map<String, String> addresses = new LinkedHashMap<>();

  Containers(Machine machine) {
    this.machine = machine;
    services =
        Documents.json(machine.run("docker-compose", "-f", FILE, "config", "--format", "json"))
            .get("services");
  }

  /** Where each started service serves HTTP. */
  Map<String, String> addresses() {
    return addresses;
  }

  Machine.Child start(String name) throws IOException {
    JsonNode service = services.get(name);
    Path root = machine.folder().resolve(name);
    for (JsonNode volume : service.get("volumes")) {
      mount(volume, root.resolve(volume.get("target").asText().substring(1)));
    }
    addresses.put(name, Loopback.address());
    List<String> arguments =
        Documents.texts(service.get("command")).stream()
            .map(word -> word.startsWith("/") ? root + word : word)
            .map(word -> word.replace("0.0.0.0:8080", addresses.get(name)))
            .toList();
    Map<String, String> environment = new HashMap<>();
    service
        .get("environment")
        .fields()
        .forEachRemaining(variable ->
            environment.put(
                variable.getKey(),
                variable.getValue().asText().replace("kafka:19092", TestBroker.address())));
    environment.merge("JAVA_OPTS", " " + Machine.MODEST_JVM, String::concat);
    return machine.start(
        name,
        environment,
        Machine.words(entryPoint(service.at("/build/target").asText()), arguments));
  }

  private void mount(JsonNode volume, Path at) throws IOException {
    String source = volume.get("source").asText();
    Files.createDirectories(at.getParent());
    if (volume.get("type").asText().equals("bind")) {
      Files.writeString(
          at, Files.readString(Path.of(source)).replace("0.0.0.0:9999", "127.0.0.1:" + linesPort));
    } else {
      Files.createSymbolicLink(
          at, Files.createDirectories(machine.folder().resolve("volume-" + source)));
    }
  }

  /** The program that the Dockerfile's target starts, in the archive that it copies. */
  private static Path entryPoint(String target) {
    Matcher stage =
        Pattern.compile(
                "AS %s\nCOPY --from=build /programs/(\\S+) /opt/lakehop\nENTRYPOINT \\[\"/opt/lakehop/bin/(\\S+)\"]"
                    .formatted(target))
            .matcher(Machine.read(Machine.ROOT.resolve("deploy/Dockerfile")));
    assertThat(stage.find()).as("the Dockerfile's target %s", target).isTrue();
    return Archives.program(stage.group(1)).resolveSibling(stage.group(2));
  }
}
