package dev.lakehop.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.testkit.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A broker that wants TLS and SCRAM, and grants just the ACLs that docs/guarantees.md lists. */
class SecureBrokerTest {
  private static final String PASSWORD = "correct-horse";

  @TempDir Path folder;
  private Process broker;
  private int port;

  @BeforeEach
  void startBroker() throws Exception {
    port = Ports.free();
    int inside = Ports.free();
    int controller = Ports.free();
    jdk(
            "keytool",
            "-genkeypair",
            "-keyalg",
            "EC",
            "-dname",
            "CN=localhost",
            "-ext",
            "san=ip:127.0.0.1",
            "-keystore",
            "keys.p12",
            "-storepass",
            "keystore")
        .waitFor();
    Files.writeString(
        folder.resolve("server.properties"),
        """
        process.roles=broker,controller
        node.id=1
        log.dirs=data
        listeners=SASL_SSL://127.0.0.1:%s,PLAINTEXT://127.0.0.1:%s,CONTROLLER://127.0.0.1:%s
        controller.listener.names=CONTROLLER
        controller.quorum.voters=1@127.0.0.1:%3$s
        listener.security.protocol.map=SASL_SSL:SASL_SSL,PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
        sasl.enabled.mechanisms=SCRAM-SHA-256
        listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
        ssl.keystore.location=keys.p12
        ssl.keystore.password=keystore
        authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
        super.users=User:ANONYMOUS
        offsets.topic.replication.factor=1
        offsets.topic.num.partitions=1
        transaction.state.log.replication.factor=1
        transaction.state.log.min.isr=1
        transaction.state.log.num.partitions=1
        group.initial.rebalance.delay.ms=0
        """
            .formatted(port, inside, controller));
    assertThat(
            kafka(
                    "kafka.tools.StorageTool",
                    "format",
                    "--cluster-id=" + Uuid.randomUuid(),
                    "-c",
                    "server.properties")
                .waitFor())
        .isZero();
    broker = kafka("kafka.Kafka", "server.properties");
    try (Admin admin = new Kafka(Map.of("bootstrap.servers", "127.0.0.1:" + inside)).connect()) {
      ScramCredentialInfo scram = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_256, 4096);
      Kafka.await(
          admin
              .alterUserScramCredentials(
                  List.of(new UserScramCredentialUpsertion("lakehop", scram, PASSWORD)))
              .all());
      List<AclBinding> acls = new ArrayList<>();
      for (AclOperation operation :
          List.of(
              AclOperation.CREATE,
              AclOperation.READ,
              AclOperation.WRITE,
              AclOperation.DESCRIBE_CONFIGS)) {
        acls.add(allow(ResourceType.TOPIC, "shop.", operation));
        acls.add(allow(ResourceType.TOPIC, "orders", operation));
      }
      acls.add(allow(ResourceType.GROUP, "shop.", AclOperation.READ));
      acls.add(allow(ResourceType.TRANSACTIONAL_ID, "shop.", AclOperation.WRITE));
      Kafka.await(admin.createAcls(acls).all());
      await()
          .until(() ->
              Kafka.await(admin.describeAcls(AclBindingFilter.ANY).values()).size() == acls.size());
    }
  }

  private static AclBinding allow(ResourceType type, String prefix, AclOperation operation) {
    return new AclBinding(
        new ResourcePattern(type, prefix, PatternType.PREFIXED),
        new AccessControlEntry("User:lakehop", "*", operation, AclPermissionType.ALLOW));
  }

  private Process kafka(String... arguments) throws IOException {
    return jdk(
        "java",
        Stream.concat(
                Stream.of(
                    "-XX:TieredStopAtLevel=1",
                    "-Xmx512m",
                    "-cp",
                    System.getProperty("lakehop.broker") + "/*"),
                Stream.of(arguments))
            .toArray(String[]::new));
  }

  private Process jdk(String program, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, Path.of(System.getProperty("java.home"), "bin", program).toString());
    return new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("broker.log").toFile())
        .start();
  }

  @AfterEach
  void stopBroker() {
    broker.destroyForcibly().onExit().join();
  }

  private Path pipeline(String password, String results) throws IOException {
    return Files.writeString(
        folder.resolve("pipeline.yaml"),
        """
        name: shop
        kafka:
          bootstrap.servers: 127.0.0.1:%s
          security.protocol: SASL_SSL
          sasl.mechanism: SCRAM-SHA-256
          sasl.jaas.config: org.apache.kafka.common.security.scram.ScramLoginModule required username="lakehop" password=%s;
          ssl.truststore.location: %s
          ssl.truststore.password: keystore
        topics: {orders: {columns: {id: int}}}
        ingest: {intake: {from: {files: inbox, format: json}, to: {topic: orders}}}
        aggregate: {total: {from: {topic: orders}, sql: SELECT sum(id) AS n FROM orders, to: {topic: %s}}}
        """
            .formatted(port, password, folder.resolve("keys.p12"), results));
  }

  @Test
  void theLeastAclsSufficeAndEachRefusalIsPlainAndKeepsTheSecret() throws IOException {
    Files.writeString(
        Files.createDirectory(folder.resolve("inbox")).resolve("a.json"),
        "{\"id\":1}\nbad\n{\"id\":2}\n");
    Path file = pipeline('"' + PASSWORD + '"', "orders_total");
    Commands.run(0, "run", "--drain", "-f", file);
    Commands.run(0, "audit", "-f", file);
    Commands.run(0, "status", "-f", file);
    assertThat(Commands.run(0, "tail", "orders_total", "-f", file).out())
        .isEqualTo("{}\t{\"n\":3}\n");

    assertThat(Commands.run(1, "tail", "elsewhere", "-f", file).err())
        .containsIgnoringCase("authoriz");
    assertThat(
            Commands.run(1, "run", "--drain", "-f", pipeline("\"battery-staple\"", "orders_total"))
                .err())
        .contains("Authentication failed")
        .doesNotContain("battery");
    assertThat(
            Commands.run(2, "run", "--drain", "-f", pipeline("battery staple", "orders_total"))
                .err())
        .contains("sasl.jaas.config")
        .doesNotContain("battery", "staple");
  }
}
