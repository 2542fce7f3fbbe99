package dev.lakehop.benchmark.timing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.benchmark.data.Data;
import dev.lakehop.benchmark.data.Order;
import dev.lakehop.benchmark.process.Child;
import dev.lakehop.benchmark.process.Waiting;
import dev.lakehop.benchmark.trial.Channel;
import dev.lakehop.benchmark.trial.Figure;
import dev.lakehop.benchmark.trial.Trial;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Sends orders over a socket at a steady rate, and times each to the aggregate and to the feed. */
final class Latency {
  private static final long NANOS_A_ROW = Duration.ofSeconds(1).toNanos() / 10_000;

  private Latency() {}

  static void run(Trial trial) throws IOException {
    Data data = trial.data();
    try (Arrivals sums = new Arrivals(trial, Channel.SUMS);
        Arrivals feed = new Arrivals(trial, Channel.FEED);
        Child system = trial.start();
        Socket socket = trial.accept()) {
      OutputStream out = new BufferedOutputStream(socket.getOutputStream());
      List<Arrivals> outputs = List.of(sums, feed);
      // A few rows go all the way first, so that no backlog builds up while the system starts.
      send(data.ordersBetween(0, Timing.FEW_ROWS), out, outputs, system);
      long start = System.nanoTime();
      long took = send(data.ordersBetween(Timing.FEW_ROWS, data.rows()), out, outputs, system);
      trial.noteUsage(system, system.age());

      long warm = start + took / 3;
      note(trial, sums.millisSince(warm), Figure.AGGREGATE_P50_MS, Figure.AGGREGATE_P99_MS);
      note(trial, feed.millisSince(warm), Figure.FEED_P50_MS, Figure.FEED_P99_MS);
    }
  }

  /**
   * Sends the orders, waits for them to show, and gives the nanoseconds that sending was to take.
   */
  private static long send(
      Stream<Order> orders, OutputStream out, List<Arrivals> outputs, Child system)
      throws IOException {
    long start = System.nanoTime();
    long due = start;
    for (Iterator<Order> each = orders.iterator(); each.hasNext(); due += NANOS_A_ROW) {
      while (System.nanoTime() < due) {
        out.flush();
        Waiting.pause(Duration.ofMillis(1));
      }
      Order order = each.next();
      for (Arrivals output : outputs) {
        // A delay runs from when the row was due, so a system gains nothing by holding the sender
        // up.
        output.expect(order, due);
      }
      out.write((order.json() + "\n").getBytes(UTF_8));
    }
    out.flush();
    outputs.forEach(output -> output.awaitAll(system));
    return due - start;
  }

  private static void note(Trial trial, Sample delays, Figure median, Figure tail) {
    trial.note(median, delays.median());
    trial.note(tail, delays.quantile(0.99));
  }
}
