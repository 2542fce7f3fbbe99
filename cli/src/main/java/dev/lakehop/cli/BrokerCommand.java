package dev.lakehop.cli;

import dev.lakehop.broker.EmbeddedBroker;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.pipeline.UsageException;
import dev.lakehop.streaming.host.Signals;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "broker",
    description = "Runs the embedded Kafka broker alone, on loopback.",
    footer = "%nExample:%n  lakehop broker --port 9092 --data kafka-data")
final class BrokerCommand implements Callable<Integer> {
  @Option(names = "--port", paramLabel = "N", description = "The port (default: 9092).")
  private int port = 9092;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      required = true,
      description = "Where it keeps its data.")
  private Path data;

  @Option(
      names = "--no-sync",
      description =
          "Acknowledge before syncing, as a replicated cluster does. A power cut may then lose records.")
  private boolean noSync;

  @Override
  public Integer call() throws InterruptedException {
    if (port < 0 || port > 65_535) {
      throw new UsageException(port + " is not a port");
    }
    CountDownLatch stop = new CountDownLatch(1);
    try (EmbeddedBroker broker =
        EmbeddedBroker.join(data, new EmbeddedBroker.Settings(port, !noSync))) {
      if (port != 0 && broker.port() != port) {
        throw new LakehopException(
            "a broker runs in %s already, on port %d".formatted(data, broker.port()));
      }
      Signals.onStop(stop::countDown);
      System.err.printf("Kafka is at 127.0.0.1:%d. Ctrl-C stops it.%n", broker.port());
      while (!stop.await(1, TimeUnit.SECONDS)) {
        if (!broker.isRunning()) {
          throw new LakehopException("the broker has ended. See " + data.resolve("broker.log"));
        }
      }
    }
    return 0;
  }
}
