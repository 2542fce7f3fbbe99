package wordcount;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.explode;
import static org.apache.spark.sql.functions.split;

import dev.lakehop.aggregate.Transform;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Counts words on the DataFrame API. */
public final class WordCount implements Transform {
  @Override
  public Dataset<Row> apply(Dataset<Row> lines) {
    return lines.select(explode(split(col("value"), " ")).as("word")).groupBy("word").count();
  }
}
