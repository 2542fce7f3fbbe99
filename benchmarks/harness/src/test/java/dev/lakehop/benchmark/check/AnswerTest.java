package dev.lakehop.benchmark.check;

import static java.util.Comparator.comparingLong;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.benchmark.data.Data;
import dev.lakehop.benchmark.data.Order;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class AnswerTest {
  private final Data data = new Data(20_000, 500);
  private final List<Order> orders = new ArrayList<>(data.ordersBetween(0, data.rows()).toList());

  private static Digest digest(Answer answer, List<Order> topic, UnaryOperator<String> spelling) {
    return answer.found(records ->
        topic.forEach(order -> records.accept(order.key(), spelling.apply(order.json()))));
  }

  @Test
  void neitherOrderNorSpellingChangesADigest() {
    Collections.reverse(orders);
    assertThat(digest(Answer.EVERY_ORDER, orders, json -> json.replace("Z\"", "000+00:00\"")))
        .isEqualTo(Answer.EVERY_ORDER.expected(data));
  }

  @Test
  void aDoubledRecordIsNoticed() {
    orders.add(orders.get(0));
    assertThat(digest(Answer.EVERY_ORDER, orders, json -> json))
        .isNotEqualTo(Answer.EVERY_ORDER.expected(data));
  }

  @Test
  void aTimeCutToSecondsIsNoticed() {
    assertThat(digest(Answer.EVERY_ORDER, orders, json -> json.replaceFirst("\\.\\d{3}Z", "Z")))
        .isNotEqualTo(Answer.EVERY_ORDER.expected(data));
  }

  @Test
  void aFeedMustEndWithEachKeysLatestTimeAndNotItsLastArrival() {
    Digest expected = Answer.LATEST_ORDERS.expected(data);
    assertThat(digest(Answer.LATEST_ORDERS, orders, json -> json)).isNotEqualTo(expected);
    orders.sort(comparingLong(Order::millis));
    assertThat(digest(Answer.LATEST_ORDERS, orders, json -> json)).isEqualTo(expected);
    assertThat(expected.rows()).isEqualTo(data.keys());
  }
}
