package dev.lakehop.streaming.stage;

import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.streaming.codec.Shape;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;

/**
 * One of Lakehop's four services: all that is particular to one kind of stage.
 *
 * @param <S> that kind
 */
public interface Service<S extends Stage> {
  /** The name of its module, distribution and image. */
  String name();

  Class<S> kind();

  /** Spark properties that it needs from the start of the session. */
  default Map<String, String> sparkSettings() {
    return Map.of();
  }

  /**
   * Checks the stage with no broker, and changes nothing.
   *
   * @param input what its topic or table holds; absent for an ingest, or if it is not yet known
   * @return what its own topic or table will hold, if that can be told
   * @throws InvalidPipeline with the stage's mistakes
   */
  Optional<Shape> check(
      S stage, Pipeline pipeline, Optional<Shape> input, Supplier<SparkSession> spark);

  /** Builds the stage's query. Earlier copies are fenced, and its topics exist. */
  Flow<?> open(S stage, StageContext context);

  /** How much input waits, whether or not the stage runs. It should not start Spark. */
  long lag(S stage, StageContext context);

  /** Works out how to get the stopped stage going, and changes nothing yet. */
  Reset reset(S stage, StageContext context);

  /** Compares the ledger with the tables. Ranges, sums and topics are checked for every service. */
  default List<Finding> audit(S stage, StageContext context) {
    return List.of();
  }
}
