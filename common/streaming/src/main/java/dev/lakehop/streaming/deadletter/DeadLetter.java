package dev.lakehop.streaming.deadletter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.streaming.kafka.Kafka;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/**
 * A record that a stage could not take, with its bytes unchanged.
 *
 * @param origin {@code PATH:LINE} for a file, {@code TOPIC/PARTITION@OFFSET} for a topic
 * @param context whatever else the source needs to read the record again, such as a CSV header
 */
@SuppressWarnings("ArrayRecordComponent") // Letters are carried, and never compared.
public record DeadLetter(
    Reason reason,
    String message,
    String origin,
    byte @Nullable [] key,
    byte @Nullable [] value,
    String context) {

  /** How much of a record that is too large is kept. */
  public static final int KEPT_OF_TOO_LARGE = 1024;

  private static final String FORMAT = "1";
  private static final String PREFIX = "__connect.errors.";
  private static final Pattern IN_TOPIC = Pattern.compile("([\\w.-]+)/(\\d+)@(\\d+)");

  public static DeadLetter of(
      BadRecord cause,
      String origin,
      byte @Nullable [] key,
      byte @Nullable [] value,
      String context) {
    boolean cut =
        cause.reason() == Reason.TOO_LARGE && value != null && value.length > KEPT_OF_TOO_LARGE;
    return new DeadLetter(
        cause.reason(),
        cause.message(),
        origin,
        key,
        cut ? Arrays.copyOf(value, KEPT_OF_TOO_LARGE) : value,
        context);
  }

  /** Where a record stood in a topic. */
  public record Place(String topic, int partition, long offset) {}

  /** Nothing if the record did not come from a topic. */
  public Optional<Place> place() {
    return Optional.of(IN_TOPIC.matcher(origin))
        .filter(Matcher::matches)
        .map(in ->
            new Place(in.group(1), Integer.parseInt(in.group(2)), Long.parseLong(in.group(3))));
  }

  /** Whether the record is here whole. */
  public boolean replayable() {
    return reason != Reason.TOO_LARGE;
  }

  /** The letter as a record of the dead-letter topic, with the headers of Kafka Connect. */
  public ProducerRecord<byte[], byte[]> toRecord(String topic, String stage) {
    Map<String, String> texts = new LinkedHashMap<>();
    texts.put("connector.name", stage);
    texts.put("exception.class.name", reason.label());
    texts.put("exception.message", message);
    Matcher place = IN_TOPIC.matcher(origin);
    if (place.matches()) {
      texts.put("topic", place.group(1));
      texts.put("partition", place.group(2));
      texts.put("offset", place.group(3));
    }
    texts.put("lakehop.format", FORMAT);
    texts.put("lakehop.origin", origin);
    texts.put("lakehop.context", context);
    RecordHeaders headers = new RecordHeaders();
    texts.forEach((name, text) -> headers.add(PREFIX + name, text.getBytes(UTF_8)));
    return new ProducerRecord<>(topic, 0, key, value, headers);
  }

  /** The stage that a record of the dead-letter topic belongs to. */
  public static String stageOf(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    return header(record, "connector.name");
  }

  public static DeadLetter from(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    return new DeadLetter(
        Reason.of(header(record, "exception.class.name")),
        header(record, "exception.message"),
        header(record, "lakehop.origin"),
        Kafka.bytes(record.key()),
        Kafka.bytes(record.value()),
        header(record, "lakehop.context"));
  }

  private static String header(ConsumerRecord<ByteBuffer, ByteBuffer> record, String name) {
    Header header = record.headers().lastHeader(PREFIX + name);
    return header == null ? "" : new String(header.value(), UTF_8);
  }
}
