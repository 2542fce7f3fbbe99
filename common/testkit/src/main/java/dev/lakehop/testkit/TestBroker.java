package dev.lakehop.testkit;

import dev.lakehop.broker.EmbeddedBroker;
import dev.lakehop.streaming.kafka.Kafka;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.kafka.KafkaContainer;

/**
 * The real broker that all tests of a JVM share: a container where a Docker engine answers, and the
 * embedded broker elsewhere. {@code LAKEHOP_TEST_KAFKA} names one that is running already.
 */
public final class TestBroker {
  private static final String ADDRESS = start();

  private TestBroker() {}

  public static String address() {
    return ADDRESS;
  }

  public static Kafka kafka() {
    return new Kafka(Map.of("bootstrap.servers", ADDRESS));
  }

  private static String start() {
    String given = System.getenv("LAKEHOP_TEST_KAFKA");
    if (given != null) {
      return given;
    }
    if (DockerClientFactory.instance().isDockerAvailable()) {
      KafkaContainer container = new KafkaContainer("apache/kafka:4.1.0");
      container.start();
      return container.getBootstrapServers();
    }
    try {
      Path data = Files.createTempDirectory("lakehop-test-broker");
      EmbeddedBroker broker = EmbeddedBroker.join(data, new EmbeddedBroker.Settings(0, false));
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(() -> {
                broker.close();
                FileUtils.deleteQuietly(data.toFile());
              }));
      return "127.0.0.1:" + broker.port();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
