package dev.lakehop.aggregate;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A query on the DataFrame API. Name a public class that implements it, and has a constructor with
 * no parameters, as an aggregate's {@code transform}.
 */
@FunctionalInterface
public interface Transform {
  /** Builds the result from the topic's rows. The stage has set the watermark already. */
  Dataset<Row> apply(Dataset<Row> input);
}
