package dev.lakehop.streaming.stage;

import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.Topics;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.PrintStream;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;

/**
 * What the stages of one process share.
 *
 * @param spark starts Spark when it is first called
 * @param out for results
 * @param err for all else
 */
public record Surroundings(
    Pipeline pipeline,
    Kafka kafka,
    Topics topics,
    Supplier<SparkSession> spark,
    MeterRegistry meters,
    PrintStream out,
    PrintStream err) {}
