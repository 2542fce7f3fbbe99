package dev.lakehop.benchmark.check;

import dev.lakehop.benchmark.data.Data;
import dev.lakehop.benchmark.data.Order;
import dev.lakehop.benchmark.data.Sentence;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What a stage must give, worked out from the input with no engine. */
public enum Answer {
  EVERY_ORDER,
  /** The orders that come after each key has come once. */
  UPDATES,
  LATEST_ORDERS,
  EVERY_SENTENCE,
  REVENUE_BY_MINUTE,
  REVENUE_BY_ORDER,
  WORD_COUNTS;

  /** Of rows with an order id, all are counted and one id in so many has its values compared. */
  private static final int SAMPLE = 100;

  public List<String> columns() {
    return switch (this) {
      case EVERY_ORDER, UPDATES, LATEST_ORDERS -> Order.COLUMNS;
      case EVERY_SENTENCE -> List.of("value");
      case REVENUE_BY_MINUTE -> List.of("minute", "region", "revenue", "n");
      case REVENUE_BY_ORDER -> List.of("order_id", "revenue", "n");
      case WORD_COUNTS -> List.of("word", "n");
    };
  }

  public Digest expected(Data data) {
    Tally tally = new Tally();
    Consumer<Order> whole = order -> tally.add(order.id() % SAMPLE == 0, order::values);
    Stream<Sentence> sentences = LongStream.range(0, data.rows()).mapToObj(Sentence::at);
    switch (this) {
      case EVERY_ORDER -> data.ordersBetween(0, data.rows()).forEach(whole);
      case UPDATES -> data.ordersBetween(data.keys(), data.rows()).forEach(whole);
      case LATEST_ORDERS -> latest(data).forEach(whole);
      case EVERY_SENTENCE ->
          sentences.forEach(line -> tally.add(true, () -> List.of(line.plain())));
      case REVENUE_BY_MINUTE ->
          revenue(data, order -> List.<Object>of(order.minute(), order.region()))
              .forEach((group, sum) ->
                  tally.add(
                      true,
                      () -> List.of(group.get(0), group.get(1), sum.getSum(), sum.getCount())));
      case REVENUE_BY_ORDER ->
          revenue(data, Order::id)
              .forEach((id, sum) ->
                  tally.add(id % SAMPLE == 0, () -> List.of(id, sum.getSum(), sum.getCount())));
      case WORD_COUNTS ->
          sentences
              .flatMap(line -> line.words().stream())
              .collect(Collectors.groupingBy(word -> word, Collectors.summingLong(word -> 1)))
              .forEach((word, count) -> tally.add(true, () -> List.of(word, count)));
    }
    return tally.digest();
  }

  private static Stream<Order> latest(Data data) {
    long[] times = new long[Math.toIntExact(data.keys() + 1)];
    data.ordersBetween(0, data.rows())
        .forEach(
            order -> times[(int) order.id()] = Math.max(times[(int) order.id()], order.millis()));
    return data.ordersBetween(0, data.rows())
        .filter(order -> times[(int) order.id()] == order.millis());
  }

  private static <G> Map<G, LongSummaryStatistics> revenue(Data data, Function<Order, G> group) {
    return data.ordersBetween(0, data.rows())
        .collect(Collectors.groupingBy(group, Collectors.summarizingLong(Order::cents)));
  }

  /**
   * The digest of a topic. Where the answer has one row a key, the key's last record counts.
   *
   * @param topic gives each record's key and value to its argument
   */
  public Digest found(Consumer<BiConsumer<String, String>> topic) {
    Tally tally = new Tally();
    boolean sampled = columns().contains("order_id");
    BiConsumer<String, String> count =
        (key, value) ->
            tally.add(
                !sampled || Long.parseLong(key) % SAMPLE == 0,
                () -> JsonValues.of(value, columns()));
    switch (this) {
      case EVERY_ORDER, UPDATES, EVERY_SENTENCE -> topic.accept(count);
      case LATEST_ORDERS, REVENUE_BY_MINUTE, REVENUE_BY_ORDER, WORD_COUNTS -> {
        Map<String, String> applied = new HashMap<>();
        topic.accept(applied::put);
        applied.forEach(count);
      }
    }
    return tally.digest();
  }

  /** The Spark SQL that gives the digest of a table of orders, seen as {@code orders}. */
  public static String digestQuery() {
    return """
    SELECT count(*), sum(if(order_id %% %d = 0, crc32(concat_ws('|', order_id, customer_id, region,
      product, order_status, quantity, bigint(amount * 100), unix_millis(update_time))), 0))
    FROM orders\
    """
        .formatted(SAMPLE);
  }
}
