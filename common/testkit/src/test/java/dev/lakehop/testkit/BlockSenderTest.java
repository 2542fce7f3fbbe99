package dev.lakehop.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.streaming.kafka.BlockPacker;
import dev.lakehop.streaming.kafka.BlockSender;
import dev.lakehop.streaming.kafka.Kafka;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Fails if an upgrade changes what sending whole blocks relies on in Kafka's producer. */
class BlockSenderTest {
  @TempDir Path folder;
  @AutoClose Rig rig;

  @ParameterizedTest
  @CsvSource({"lz4, 4000", "none, 1000000", "zstd, 50000", "gzip, 50000", "snappy, 50000"})
  void aConsumerGetsEveryCommittedRecordInOrderAndNoAbortedOne(String compression, String limit) {
    rig = new Rig(folder, new CopyService()).pipeline(CopyService.PIPELINE.formatted("int"));
    String topic = rig.named("$out");
    rig.topics().ensure(topic, 2, OptionalInt.empty(), Map.of("max.message.bytes", limit));
    Map<String, String> properties = new HashMap<>(rig.surroundings().kafka().properties());
    properties.put("compression.type", compression);
    Kafka kafka = new Kafka(properties);
    Random random = new Random(1);
    List<Message> first = messages(random);
    List<Message> second = messages(random);
    List<Future<RecordMetadata>> answers = new ArrayList<>();

    try (KafkaProducer<byte[], byte[]> producer = kafka.producer(topic)) {
      producer.initTransactions();
      BlockSender sender = new BlockSender(producer);
      BlockPacker packer =
          new BlockPacker(
              kafka, 2, rig.topics().recordLimit(topic), b -> answers.add(sender.send(topic, b)));
      producer.beginTransaction();
      for (int i = 0; i < first.size(); i++) {
        packer.add(0, text(first.get(i).key()), text(first.get(i).value()));
        packer.add(1, text(second.get(i).key()), text(second.get(i).value()));
      }
      packer.finish();
      producer.commitTransaction();
      assertThat(Kafka.await(answers.getLast()).offset()).isEqualTo(second.size() - 1);

      producer.beginTransaction();
      packer.add(0, text("aborted"), text("aborted"));
      packer.finish();
      producer.flush();
      producer.abortTransaction();
    }

    assertThat(rig.records("$out"))
        .isEqualTo(Stream.concat(first.stream(), second.stream()).toList());
  }

  private static List<Message> messages(Random random) {
    return Stream.generate(() -> new Message(some(random, 20), some(random, 1500)))
        .limit(3000)
        .toList();
  }

  private static @Nullable String some(Random random, int longest) {
    int length = random.nextInt(1 + random.nextInt(longest));
    int[] letters = random.ints(length, 'a', 'ÿ').toArray();
    return random.nextInt(10) == 0 ? null : new String(letters, 0, length);
  }

  private static @Nullable UTF8String text(@Nullable String text) {
    return UTF8String.fromString(text);
  }
}
