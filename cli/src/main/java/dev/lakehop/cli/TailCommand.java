package dev.lakehop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Suggestion;
import dev.lakehop.pipeline.UsageException;
import dev.lakehop.streaming.host.PipelineOption;
import dev.lakehop.streaming.host.Signals;
import dev.lakehop.streaming.host.Terminal;
import dev.lakehop.streaming.kafka.PartitionScan;
import dev.lakehop.streaming.kafka.Pause;
import dev.lakehop.streaming.kafka.Topics;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "tail",
    description =
        "Prints a topic's committed records: the key, a tab and the value. A delete's value is null.",
    footer = "%nExample:%n  lakehop tail revenue --follow")
final class TailCommand implements Runnable {
  @Mixin private PipelineOption file;

  @Parameters(paramLabel = "TOPIC", description = "The topic.")
  private String name;

  @Option(names = "--follow", description = "Go on as records arrive.")
  private boolean follow;

  @Override
  public void run() {
    Pipeline pipeline = file.load();
    try (Connection broker = new Connection(pipeline)) {
      Topics topics = broker.around().topics();
      Topics.Description topic = topics.find(name).orElseThrow(() -> missing(pipeline));
      AtomicBoolean going = new AtomicBoolean(follow);
      if (follow) {
        Signals.onStop(() -> going.set(false));
      }
      List<Long> from = topics.starts(topic);
      do {
        List<Long> to = topics.ends(topic);
        for (int p = 0; p < topic.partitions(); p++) {
          PartitionScan.read(
              broker.around().kafka(),
              new TopicPartition(name, p),
              from.get(p),
              to.get(p),
              TailCommand::print);
        }
        from = to;
        Pause.of(Duration.ofMillis(follow ? 200 : 0));
      } while (going.get() && !System.out.checkError());
    }
  }

  private static void print(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    String value = record.value() == null ? "null" : text(record.value());
    System.out.println(record.key() == null ? value : text(record.key()) + "\t" + value);
  }

  private static String text(ByteBuffer bytes) {
    return Terminal.harmless(UTF_8.decode(bytes).toString());
  }

  private LakehopException missing(Pipeline pipeline) {
    Set<String> known = pipeline.topicNames();
    return known.contains(name)
        ? new LakehopException(
            "topic \"%s\" is not there yet. It is made by: lakehop run".formatted(name))
        : new UsageException("no topic \"%s\".%s".formatted(name, Suggestion.among(name, known)));
  }
}
