package dev.lakehop.benchmark.trial;

/** The blocks that pipeline files are made of. A {@link Trial} fills in the names in capitals. */
public final class Stages {
  static final String HEAD =
      """
      name: $NAME
      kafka: {bootstrap.servers: '$KAFKA'}
      topics:
        $EVENTS: {partitions: $PARTITIONS, $DECLARATION}
      """;

  public static final String FILES = ingest("files: '$FILES', format: $FORMAT");
  public static final String SOCKET = ingest("connect: '127.0.0.1:$PORT', format: json");

  public static final String WINDOWED_SUM =
      aggregate(
              "SELECT window(update_time, '1 minute') AS minute, region, sum(amount) AS revenue,"
                  + " count(*) AS n FROM $EVENTS GROUP BY 1, 2")
          + "    watermark: {column: update_time, delay: 10m}\n";
  public static final String SUM_BY_ORDER =
      aggregate("SELECT order_id, sum(amount) AS revenue, count(*) AS n FROM $EVENTS GROUP BY 1");
  public static final String WORD_COUNT =
      aggregate(
          "SELECT word, count(*) AS n FROM (SELECT explode(split(value, ' ')) AS word FROM $EVENTS) GROUP BY 1");

  public static final String UPSERT = write("hudi: '$TABLE', order_by: update_time");
  public static final String PARTITIONED_UPSERT =
      write("hudi: '$TABLE', order_by: update_time, partition_by: [region]");
  public static final String APPEND = write("hudi: '$TABLE', key: []");
  public static final String APPEND_COPY_ON_WRITE =
      write("hudi: '$TABLE', key: [], table_type: copy_on_write");
  public static final String PARQUET = write("parquet: '$TABLE'");

  public static final String EXPORT = export("earliest");
  public static final String EXPORT_FROM_NOW = export("latest");

  private Stages() {}

  private static String ingest(String from) {
    return stage("ingest", "intake", from, "topic: $EVENTS");
  }

  private static String aggregate(String sql) {
    return stage("aggregate", "sums", "topic: $EVENTS", "topic: $SUMS") + "    sql: " + sql + "\n";
  }

  private static String write(String to) {
    return stage("write", "store", "topic: $EVENTS", to);
  }

  private static String export(String since) {
    return stage("export", "feed", "hudi: '$TABLE', since: " + since, "topic: $FEED");
  }

  private static String stage(String kind, String name, String from, String to) {
    return "%s:\n  %s:\n    from: {%s}\n    to: {%s}\n".formatted(kind, name, from, to);
  }
}
