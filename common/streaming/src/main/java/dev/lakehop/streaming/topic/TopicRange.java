package dev.lakehop.streaming.topic;

import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/** The offsets [from, to) of each partition of a topic. */
public record TopicRange(String topicId, List<Long> from, List<Long> to) implements Serializable {
  public TopicPosition end() {
    return new TopicPosition(topicId, to);
  }

  public long size() {
    return IntStream.range(0, from.size()).mapToLong(p -> to.get(p) - from.get(p)).sum();
  }
}
