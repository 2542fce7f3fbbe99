package dev.lakehop.streaming.ledger;

/**
 * The topic in which a ledger's offsets count. One that is made anew has the same name and the same
 * offsets, but another id.
 *
 * @param partitions those that it had when the stage first met it
 * @param firstBatch the batches before this one knew an earlier topic
 */
public record Incarnation(String topicId, int partitions, long firstBatch) {
  /** The note on the dead-letter topic. */
  public static final String OF_LETTERS = "topic/";

  /** The note on a topic that the stage writes. */
  public static String of(String topic) {
    return OF_LETTERS + topic;
  }
}
