package dev.lakehop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;

/** The shop of the demo: its pipeline, and made-up orders that are placed, paid and shipped. */
final class Shop {
  private static final List<String> REGIONS = List.of("north", "east", "south", "west");
  private static final List<String> STEPS = List.of("new", "paid", "shipped");

  private record Order(long id, String region, BigDecimal amount, int step) {}

  private final Path inbox;
  private final Random random = new Random(1);
  private final Deque<Order> open = new ArrayDeque<>();
  private long orders;
  private int files;

  Shop(Path inbox) throws IOException {
    this.inbox = Files.createDirectories(inbox);
  }

  /** The text of a file of {@code examples/shop}. */
  static String example(String name) throws IOException {
    try (InputStream file = Shop.class.getResourceAsStream("shop/" + name)) {
      return new String(file.readAllBytes(), UTF_8);
    }
  }

  static Path writePipeline(Path folder) throws IOException {
    return Files.writeString(folder.resolve("pipeline.yaml"), example("pipeline.yaml"));
  }

  /** Writes the events of the last three hours, and a line that is not one. */
  void placeOrders(int events) throws IOException {
    write(
        events,
        Duration.ofHours(3),
        "{\"order_id\": 0, \"order_status\": \"new\", \"amount\": \"free\"}\n");
  }

  /** Writes one second's events. */
  void trade() {
    try {
      write(500 + random.nextInt(1000), Duration.ofSeconds(1), "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void write(int events, Duration over, String last) throws IOException {
    Instant start = Instant.now().minus(over);
    StringBuilder lines = new StringBuilder();
    for (int i = 0; i < events; i++) {
      Order order = nextEvent();
      lines.append(
          "{\"order_id\":%s,\"region\":\"%s\",\"order_status\":\"%s\",\"amount\":%s,\"update_time\":\"%s\"}\n"
              .formatted(
                  order.id(),
                  order.region(),
                  STEPS.get(order.step()),
                  order.amount(),
                  start
                      .plus(over.multipliedBy(i).dividedBy(events))
                      .truncatedTo(ChronoUnit.MILLIS)));
    }
    Files.writeString(inbox.resolve("orders-" + ++files + ".json"), lines.append(last));
  }

  private Order nextEvent() {
    Order order;
    if (open.size() < 500 || random.nextInt(3) == 0) {
      order =
          new Order(
              ++orders,
              REGIONS.get(random.nextInt(REGIONS.size())),
              BigDecimal.valueOf(500 + random.nextInt(20_000), 2),
              0);
    } else {
      Order earlier = open.remove();
      order = new Order(earlier.id(), earlier.region(), earlier.amount(), earlier.step() + 1);
    }
    if (order.step() < STEPS.size() - 1) {
      open.add(order);
    }
    return order;
  }
}
