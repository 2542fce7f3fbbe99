package dev.lakehop.benchmark;

import dev.lakehop.benchmark.Workload.Entrant;
import dev.lakehop.benchmark.check.Answer;
import dev.lakehop.benchmark.check.Check;
import dev.lakehop.benchmark.data.Data;
import dev.lakehop.benchmark.timing.Timing;
import dev.lakehop.benchmark.trial.Channel;
import dev.lakehop.benchmark.trial.Contender;
import dev.lakehop.benchmark.trial.Input;
import dev.lakehop.benchmark.trial.Job;
import dev.lakehop.benchmark.trial.Stages;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** Every workload. */
final class Workloads {
  private static final long MILLION = 1_000_000;
  private static final long ROWS = 20 * MILLION;
  private static final LongFunction<Data> ORDERS = Data.orders(MILLION);

  private static final Entrant SPARK = new Entrant(Contender.SPARK, "at least once");
  private static final Entrant SPARK_FROM_SOCKET =
      new Entrant(Contender.SPARK, "none: a restart loses rows");
  private static final Entrant SPARK_TO_TABLE =
      new Entrant(Contender.SPARK, "exactly once, while its checkpoint lasts");
  private static final Entrant HUDI_DEFAULTS =
      new Entrant(Contender.SPARK_DEFAULTS, SPARK_TO_TABLE.guarantee());
  private static final Entrant FLINK = new Entrant(Contender.FLINK, "exactly once");
  private static final Entrant FLINK_FROM_FILES =
      new Entrant(Contender.FLINK, "exactly once, not in file order");
  private static final Entrant STREAMS = new Entrant(Contender.KAFKA_STREAMS, "exactly once");

  private static final Check ORDERS_IN = new Check.InTopic(Channel.EVENTS, Answer.EVERY_ORDER);
  private static final Check SUMS = new Check.InTopic(Channel.SUMS, Answer.REVENUE_BY_MINUTE);
  private static final Check FEED = new Check.InTopic(Channel.FEED, Answer.LATEST_ORDERS);
  private static final Check UPSERTED = new Check.InTable("hudi", Answer.LATEST_ORDERS);
  private static final Check APPENDED = new Check.InTable("hudi", Answer.EVERY_ORDER);

  /** Those that run when none is named. */
  static final List<Workload> MAIN =
      List.of(
          hop("ingest", Input.JSON, Stages.FILES, ORDERS, ORDERS_IN, SPARK, FLINK_FROM_FILES),
          hop("aggregate", Input.TOPIC, Stages.WINDOWED_SUM, ORDERS, SUMS, SPARK, FLINK, STREAMS),
          hop("upsert", Input.TOPIC, Stages.UPSERT, ORDERS, UPSERTED, SPARK_TO_TABLE),
          hop(
              "export",
              Input.TABLE,
              Stages.EXPORT,
              Data::distinctOrders,
              new Check.InTopic(Channel.FEED, Answer.EVERY_ORDER),
              SPARK),
          new Workload(
              allFour("end-to-end", Input.JSON, Stages.FILES),
              Timing.DRAIN,
              ROWS,
              ORDERS,
              List.of(SUMS, FEED),
              List.of(SPARK)),
          new Workload(
              allFour("latency", Input.LIVE, Stages.SOCKET),
              Timing.LATENCY,
              900_000,
              Data::distinctOrders,
              List.of(SUMS, FEED),
              List.of(SPARK_FROM_SOCKET)),
          new Workload(
              new Job("startup", Input.JSON, List.of(Stages.FILES)),
              Timing.FIRST_ROW,
              Timing.FEW_ROWS,
              ORDERS,
              List.of(ORDERS_IN),
              List.of(SPARK)));

  private static final List<Workload> FURTHER =
      List.of(
          hop("ingest-csv", Input.CSV, Stages.FILES, ORDERS, ORDERS_IN, SPARK),
          hop(
              "ingest-text",
              Input.TEXT,
              Stages.FILES,
              Data::sentences,
              new Check.InTopic(Channel.EVENTS, Answer.EVERY_SENTENCE),
              SPARK),
          hop("ingest-parquet", Input.PARQUET, Stages.FILES, ORDERS, ORDERS_IN, SPARK),
          new Workload(
              new Job("ingest-socket", Input.LIVE, List.of(Stages.SOCKET)),
              Timing.FLOOD,
              ROWS,
              ORDERS,
              List.of(ORDERS_IN),
              List.of(SPARK_FROM_SOCKET)),
          hop(
              "word-count",
              Input.TOPIC,
              Stages.WORD_COUNT,
              Data::sentences,
              new Check.InTopic(Channel.SUMS, Answer.WORD_COUNTS),
              SPARK),
          hop(
              "million-groups",
              Input.TOPIC,
              Stages.SUM_BY_ORDER,
              ORDERS,
              new Check.InTopic(Channel.SUMS, Answer.REVENUE_BY_ORDER),
              SPARK),
          new Workload(
              new Job("small-batch", Input.LIVE, List.of(Stages.WINDOWED_SUM)),
              Timing.SMALL_BATCHES,
              200 * Timing.FEW_ROWS,
              ORDERS,
              List.of(SUMS),
              List.of(SPARK)),
          hop("upsert-defaults", Input.TOPIC, Stages.UPSERT, ORDERS, UPSERTED, HUDI_DEFAULTS),
          hop(
              "upsert-partitioned",
              Input.TOPIC,
              Stages.PARTITIONED_UPSERT,
              ORDERS,
              UPSERTED,
              SPARK_TO_TABLE,
              HUDI_DEFAULTS),
          hop(
              "upsert-10m",
              Input.TOPIC,
              Stages.UPSERT,
              Data.orders(10 * MILLION),
              UPSERTED,
              SPARK_TO_TABLE),
          hop("append", Input.TOPIC, Stages.APPEND, ORDERS, APPENDED, SPARK),
          hop("append-cow", Input.TOPIC, Stages.APPEND_COPY_ON_WRITE, ORDERS, APPENDED, SPARK),
          hop(
              "parquet",
              Input.TOPIC,
              Stages.PARQUET,
              ORDERS,
              new Check.InTable("parquet", Answer.EVERY_ORDER),
              SPARK_TO_TABLE),
          smallExport("small-export", MILLION),
          smallExport("small-export-10m", 10 * MILLION));

  static final List<Workload> ALL = Stream.concat(MAIN.stream(), FURTHER.stream()).toList();

  private Workloads() {}

  /** One stage's throughput. */
  private static Workload hop(
      String name,
      Input input,
      String stage,
      LongFunction<Data> data,
      Check check,
      Entrant... peers) {
    return new Workload(
        new Job(name, input, List.of(stage)),
        Timing.DRAIN,
        ROWS,
        data,
        List.of(check),
        List.of(peers));
  }

  private static Job allFour(String name, Input input, String ingest) {
    return new Job(name, input, List.of(ingest, Stages.WINDOWED_SUM, Stages.UPSERT, Stages.EXPORT));
  }

  /** Forty small commits, or as many as update each row of a smaller table once. */
  private static Workload smallExport(String name, long tableRows) {
    return new Workload(
        new Job(name, Input.LIVE, List.of(Stages.UPSERT, Stages.EXPORT_FROM_NOW)),
        Timing.SMALL_COMMITS,
        tableRows,
        keys -> new Data(keys + Math.min(keys, 40 * Timing.FEW_ROWS), keys),
        List.of(new Check.InTopic(Channel.FEED, Answer.UPDATES)),
        List.of());
  }
}
