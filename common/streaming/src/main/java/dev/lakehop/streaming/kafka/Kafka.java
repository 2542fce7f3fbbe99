package dev.lakehop.streaming.kafka;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.pipeline.UsageException;
import dev.lakehop.streaming.codec.Limits;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * Makes Kafka clients from the pipeline's properties, on the driver or in a task. A user's property
 * replaces one of our tunings, but never one that a promise rests on. Clients wait out an absent
 * broker.
 */
public final class Kafka implements Serializable {
  private static final int PATIENCE_MS = (int) Duration.ofDays(7).toMillis();
  private static final Duration FIRST_CONTACT = Duration.ofSeconds(30);

  private static final String COMPRESSION = "lz4";

  /** Well below the limit of a topic with Kafka's defaults. */
  private static final String BATCH_BYTES = String.valueOf(768 << 10);

  private final Map<String, String> properties;

  public Kafka(Map<String, String> properties) {
    this.properties = Map.copyOf(properties);
  }

  /** The user's own properties, which may hold secrets. */
  public Map<String, String> properties() {
    return properties;
  }

  /** An admin client that has reached the broker. */
  public Admin connect() {
    Admin admin =
        create(() -> Admin.create(settings(Map.of("default.api.timeout.ms", PATIENCE_MS))));
    try {
      await(
          admin
              .describeCluster(
                  new DescribeClusterOptions().timeoutMs((int) FIRST_CONTACT.toMillis()))
              .clusterId());
      return admin;
    } catch (KafkaException e) {
      admin.close(Duration.ZERO);
      String cause =
          e instanceof TimeoutException
              ? "no answer in " + FIRST_CONTACT.toSeconds() + " seconds"
              : e.getMessage();
      throw new LakehopException(
          "cannot reach Kafka at %s: %s. Check the \"kafka\" block of the pipeline"
              .formatted(properties.get("bootstrap.servers"), cause),
          e);
    }
  }

  /** A consumer of committed records that belongs to no group. */
  public KafkaConsumer<ByteBuffer, ByteBuffer> consumer() {
    return consumer(Map.of());
  }

  /** A consumer that is in a group only to be seen there, and is missed within seconds. */
  public KafkaConsumer<ByteBuffer, ByteBuffer> member(String group) {
    // Its heartbeat thread wakes once in each pause between tries, and ours would keep it busy.
    return consumer(
        Map.of(
            "group.id",
            group,
            "session.timeout.ms",
            10_000,
            "auto.offset.reset",
            "latest",
            "retry.backoff.ms",
            200));
  }

  private KafkaConsumer<ByteBuffer, ByteBuffer> consumer(Map<String, Object> membership) {
    Map<String, Object> settings =
        settings(
            Map.of(
                "default.api.timeout.ms",
                PATIENCE_MS,
                "max.poll.records",
                512,
                "max.partition.fetch.bytes",
                2 << 20,
                "receive.buffer.bytes",
                -1));
    settings.remove("group.id");
    settings.put("isolation.level", "read_committed");
    settings.put("enable.auto.commit", false);
    settings.put("auto.offset.reset", "none");
    settings.put("allow.auto.create.topics", false);
    settings.putAll(membership);
    return create(() ->
        new KafkaConsumer<>(settings, new ByteBufferDeserializer(), new ByteBufferDeserializer()));
  }

  /** An idempotent producer, transactional if it is given an id. */
  public KafkaProducer<byte[], byte[]> producer(@Nullable String transactionalId) {
    Map<String, Object> settings =
        settings(
            Map.of(
                "batch.size",
                64 << 10,
                "linger.ms",
                100,
                "compression.type",
                COMPRESSION,
                "send.buffer.bytes",
                -1,
                "max.request.size",
                Limits.MESSAGE_BYTES,
                "buffer.memory",
                2L * Limits.MESSAGE_BYTES,
                "max.block.ms",
                PATIENCE_MS,
                "delivery.timeout.ms",
                PATIENCE_MS,
                "transaction.timeout.ms",
                (int) Duration.ofMinutes(10).toMillis()));
    settings.put("acks", "all");
    settings.put("enable.idempotence", true);
    settings.put("transactional.id", transactionalId);
    return create(
        () -> new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer()));
  }

  Compression compression() {
    return Compression.of(properties.getOrDefault("compression.type", COMPRESSION).strip()).build();
  }

  int batchBytes() {
    return Integer.parseInt(properties.getOrDefault("batch.size", BATCH_BYTES).strip());
  }

  private Map<String, Object> settings(Map<String, Object> tuning) {
    Map<String, Object> settings = new HashMap<>(tuning);
    // A transaction that closely follows another is told to try again, so the pause sets the delay.
    settings.put("retry.backoff.ms", 2);
    settings.put("retry.backoff.max.ms", 200);
    settings.put("auto.include.jmx.reporter", false);
    settings.put("enable.metrics.push", false);
    settings.putAll(properties);
    return settings;
  }

  private <T> T create(Supplier<T> client) {
    requireLoginSyntax();
    try {
      return client.get();
    } catch (KafkaException e) {
      throw unusable(String.valueOf(ExceptionUtils.getRootCause(e).getMessage()));
    }
  }

  /** Kafka's own complaint quotes the word that it stumbled on, which is often the password. */
  private void requireLoginSyntax() {
    String login = properties.get("sasl.jaas.config");
    try {
      if (login != null) {
        JaasContext _ =
            JaasContext.loadClientContext(Map.of("sasl.jaas.config", new Password(login)));
      }
    } catch (IllegalArgumentException | KafkaException e) {
      throw unusable(
          "sasl.jaas.config should read: MODULE required username=\"...\" password=\"...\";");
    }
  }

  private static UsageException unusable(String cause) {
    return new UsageException("the \"kafka\" block of the pipeline cannot be used: " + cause);
  }

  /** Waits for an answer, and throws the broker's own exception. */
  public static <T> T await(Future<T> answer) {
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e.getCause());
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  /** A copy of a key's or a value's bytes. */
  public static byte @Nullable [] bytes(@Nullable ByteBuffer buffer) {
    if (buffer == null) {
      return null;
    }
    byte[] bytes = new byte[buffer.remaining()];
    buffer.duplicate().get(bytes);
    return bytes;
  }
}
