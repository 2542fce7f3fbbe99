package dev.lakehop.peer.streams;

import java.nio.ByteBuffer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/** The revenue and the number of a group's orders. */
record Total(long cents, long count) {
  static Serde<Total> serde() {
    return Serdes.serdeFrom(
        (topic, total) ->
            ByteBuffer.allocate(16).putLong(total.cents()).putLong(total.count()).array(),
        (topic, bytes) ->
            new Total(ByteBuffer.wrap(bytes).getLong(0), ByteBuffer.wrap(bytes).getLong(8)));
  }

  Total plus(long amount) {
    return new Total(Math.addExact(cents, amount), count + 1);
  }
}
