package dev.lakehop.streaming.topic;

import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/** The next offset to read in each partition of a topic. */
public record TopicPosition(String topicId, List<Long> offsets) implements Serializable {
  /** The offsets of a topic that may have gained partitions, which are read from their start. */
  public List<Long> widenedTo(int partitions) {
    return IntStream.range(0, partitions)
        .mapToObj(p -> p < offsets.size() ? offsets.get(p) : 0L)
        .toList();
  }
}
