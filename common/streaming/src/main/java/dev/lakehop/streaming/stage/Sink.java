package dev.lakehop.streaming.stage;

import dev.lakehop.streaming.ledger.Span;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;

/** Where a stage's rows go. */
public interface Sink extends AutoCloseable {
  /**
   * Makes the rows durable. After a crash the same batch comes again, and must not take effect
   * twice. Rows are reused, so copy any that you keep. If the sink leaves the input unread, the
   * stage reads it for its counts and dead letters.
   */
  Written write(Batch batch, JavaRDD<InternalRow> rows);

  @Override
  default void close() {}

  /**
   * What a batch wrote, in this try or an earlier one.
   *
   * @param spans where the rows are, if they went to a topic
   */
  record Written(long rows, List<Span> spans) {
    public static Written rows(long rows) {
      return new Written(rows, List.of());
    }

    public static Written to(List<Span> spans) {
      return new Written(spans.stream().mapToLong(Span::records).sum(), spans);
    }
  }
}
