package dev.lakehop.benchmark.data;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;

/** An order: about 180 bytes as JSON. An id always has the same region, of 50. */
public record Order(
    long id, long customer, int product, String status, int quantity, long cents, long millis)
    implements Item {
  public static final List<String> COLUMNS =
      List.of(
          "order_id",
          "customer_id",
          "region",
          "product",
          "order_status",
          "quantity",
          "amount",
          "update_time");
  static final String DECLARATION =
      "key: [order_id], columns: {order_id: bigint, customer_id: bigint, region: string, product: string,"
          + " order_status: string, quantity: int, amount: 'decimal(12,2)', update_time: timestamp}";

  private static final long START = Instant.parse("2025-01-01T00:00:00Z").toEpochMilli();
  private static final long DAY = Duration.ofDays(1).toMillis();
  private static final long PRIME = 2_654_435_761L;
  private static final List<String> STATUSES = List.of("placed", "paid", "shipped", "delivered");

  /**
   * The order at a place in the input. Every key comes twice in turn, and then keys come at random.
   * Times are a millisecond apart and run backwards in each 1,024 rows, so some updates must lose.
   */
  static Order at(long index, long keys) {
    long random = Scatter.of(index);
    long key = index < 2 * keys ? index % keys * PRIME : Scatter.of(~index);
    return new Order(
        key % keys + 1,
        random % 500_000,
        (int) ((random >> 20) % 10_000),
        STATUSES.get((int) ((random >> 34) % STATUSES.size())),
        (int) ((random >> 36) % 9 + 1),
        (random >> 40) % 100_000,
        START + (index ^ 1023));
  }

  public String region() {
    return "region-" + id % 50;
  }

  /** The start of its minute, in milliseconds. */
  public long minute() {
    return millis - millis % 60_000;
  }

  /** Its columns as checks compare them: money in cents, and time in milliseconds. */
  public List<Object> values() {
    return List.of(id, customer, region(), "product-" + product, status, quantity, cents, millis);
  }

  @Override
  public String key() {
    return Long.toString(id);
  }

  @Override
  public String json() {
    return "{\"order_id\":"
        + id
        + ",\"customer_id\":"
        + customer
        + ",\"region\":\""
        + region()
        + "\",\"product\":\"product-"
        + product
        + "\",\"order_status\":\""
        + status
        + "\",\"quantity\":"
        + quantity
        + ",\"amount\":"
        + amount()
        + ",\"update_time\":\""
        + time()
        + "\"}";
  }

  @Override
  public String plain() {
    return id
        + ","
        + customer
        + ","
        + region()
        + ",product-"
        + product
        + ","
        + status
        + ","
        + quantity
        + ","
        + amount()
        + ","
        + time();
  }

  private String amount() {
    return BigDecimal.valueOf(cents, 2).toString();
  }

  /** With seconds and milliseconds even where they are zero, as programs write them. */
  private String time() {
    LocalTime time = LocalTime.ofNanoOfDay(millis % DAY * 1_000_000 + 1);
    return LocalDate.ofEpochDay(millis / DAY) + "T" + time.toString().substring(0, 12) + "Z";
  }
}
