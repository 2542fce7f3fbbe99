package dev.lakehop.streaming.ledger;

import java.io.Serializable;

/**
 * A stretch [from, to) of something numbered: a topic's partition, a file, a spool.
 *
 * @param records how many records a stage put there; 0 in a span that was read
 */
public record Span(String of, long from, long to, long records) implements Serializable {
  public static Span read(String of, long from, long to) {
    return new Span(of, from, to, 0);
  }

  /** The partition's number, in a span of a topic. */
  public int partition() {
    return Integer.parseInt(of.substring(of.lastIndexOf('/') + 1));
  }

  /** The name of a topic's partition in a span. */
  public static String partition(String topic, int partition) {
    return topic + "/" + partition;
  }
}
