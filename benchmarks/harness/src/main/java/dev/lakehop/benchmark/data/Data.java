package dev.lakehop.benchmark.data;

import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A made-up input, the same each time.
 *
 * @param keys how many different order ids it has, or 0 if it is sentences
 */
public record Data(long rows, long keys) {
  public static Data sentences(long rows) {
    return new Data(rows, 0);
  }

  /** Orders with no id twice. */
  public static Data distinctOrders(long rows) {
    return new Data(rows, rows);
  }

  /** Orders with so many ids, or fewer if the rows are too few for each to be updated. */
  public static LongFunction<Data> orders(long keys) {
    return rows -> new Data(rows, Math.min(keys, rows / 2));
  }

  public Item item(long index) {
    return keys == 0 ? Sentence.at(index) : order(index);
  }

  public Order order(long index) {
    return Order.at(index, keys);
  }

  /** The orders from one index up to another. */
  public Stream<Order> ordersBetween(long from, long until) {
    return LongStream.range(from, until).mapToObj(this::order);
  }

  /** The key and columns of a topic that holds it, as a pipeline file has them. */
  public String declaration() {
    return keys == 0 ? Sentence.DECLARATION : Order.DECLARATION;
  }

  /** Tells it from other inputs, and suits a file, a topic and SQL. */
  public String name() {
    return keys == 0 ? "sentences_" + rows : "orders_" + rows + "_" + keys;
  }
}
