package dev.lakehop.cli;

import dev.lakehop.cli.audit.Audit;
import dev.lakehop.cli.output.FormatOption;
import dev.lakehop.pipeline.Address;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Write;
import dev.lakehop.pipeline.parse.PipelineFile;
import dev.lakehop.streaming.host.RunOptions;
import dev.lakehop.streaming.host.Services;
import dev.lakehop.streaming.stage.Surroundings;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description =
        "Runs the shop pipeline on an embedded broker with made-up orders, and shows the results.",
    footer = "%nExample:%n  lakehop demo --follow")
final class DemoCommand implements Callable<Integer> {
  private static final int ORDERS = 20_000;

  @Option(
      names = "--follow",
      description = "Go on making orders, and serve the status page, until Ctrl-C.")
  private boolean follow;

  @Option(
      names = "--http",
      paramLabel = "HOST:PORT",
      description = "Where --follow serves (default: 127.0.0.1:8480).")
  private Address http = new Address("127.0.0.1", 8480);

  @Override
  public Integer call() throws IOException {
    try (Scratch scratch = Scratch.create("demo")) {
      Pipeline pipeline = PipelineFile.read(Shop.writePipeline(scratch.folder())).pipeline();
      Shop shop = new Shop(scratch.folder().resolve("inbox"));
      shop.placeOrders(ORDERS);
      System.err.printf(
          Locale.ROOT,
          "Taking %,d made-up order events, and one bad line, through all four services.%n",
          ORDERS);
      try (Connection broker = new Connection(pipeline)) {
        ScheduledExecutorService feeder = Executors.newSingleThreadScheduledExecutor();
        try {
          if (follow) {

            var _ = feeder.scheduleWithFixedDelay(shop::trade, 1, 1, TimeUnit.SECONDS);
          }
          new RunOptions(!follow, follow ? http : null)
              .run(Services.installed(), pipeline, pipeline.stages(), broker::properties);
        } finally {
          feeder.shutdown();
        }
        return show(broker.around()) ? 0 : 1;
      }
    }
  }

  private static boolean show(Surroundings around) {
    FormatOption table = new FormatOption();
    SparkSession spark = around.spark().get();
    List<String> revenue = TopicRows.applied(around, "revenue");
    System.out.printf("%nRevenue by region, from the topic \"revenue\":%n");
    table.print(
        spark
            .read()
            .schema("region string, revenue decimal(22,2)")
            .json(spark.createDataset(revenue, Encoders.STRING()))
            .groupBy("region")
            .agg(org.apache.spark.sql.functions.sum("revenue").as("revenue"))
            .orderBy("region"));
    System.out.printf("%nThe latest state of each order, from the Hudi table \"orders\":%n");
    table.print(
        PipelineTables.read(around, around.pipeline().stages(Write.class).get(0))
            .groupBy("order_status")
            .count()
            .orderBy("order_status"));
    System.out.printf("%nThe audit:%n");
    return AuditCommand.print(new Audit(around, Instant.EPOCH).ofAll(), table);
  }
}
