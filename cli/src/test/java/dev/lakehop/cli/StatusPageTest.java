package dev.lakehop.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lakehop.lake.table.HudiSettings;
import dev.lakehop.pipeline.Address;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.parse.PipelineFile;
import dev.lakehop.streaming.host.Endpoints;
import dev.lakehop.streaming.host.Services;
import dev.lakehop.streaming.host.StageHost;
import dev.lakehop.streaming.spark.Sessions;
import dev.lakehop.testkit.Ports;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The status page of the README's pipeline, in Chromium. Pictures of it are left in target/. */
class StatusPageTest {
  private static final String MARKUP = "<img src=x><script>document.title='run'</script>";

  /** The least contrast, as WCAG reckons it, between any text and the page or card behind it. */
  private static final String LEAST_CONTRAST =
      """
      const light = color => color.match(/[\\d.]+/g).slice(0, 3).map(n => n / 255)
          .map(n => n <= 0.04045 ? n / 12.92 : ((n + 0.055) / 1.055) ** 2.4)
          .reduce((sum, n, i) => sum + n * [0.2126, 0.7152, 0.0722][i], 0.05);
      Math.min(...[...document.body.querySelectorAll('*')].map(part =>
          light(getComputedStyle(part).color)
              / light(getComputedStyle(part.closest('article, body')).backgroundColor))
          .map(ratio => Math.max(ratio, 1 / ratio)))
      """;

  @TempDir Path folder;
  private int files;

  @Test
  void itShowsARunningPipelineLegiblyAndItsRecordsAsText() throws Exception {
    assumeTrue(Browser.program().isPresent(), "chromium is on the PATH");
    Path file = Files.writeString(folder.resolve("pipeline.yaml"), Readme.blockWith("name: shop"));
    Pipeline pipeline = PipelineFile.read(file).pipeline();
    Files.createDirectory(folder.resolve("inbox"));
    addOrders("0,north,%s,2024-01-01".formatted(MARKUP));
    Sessions.start("tests", HudiSettings.spark());
    int port = Ports.free();

    try (Connection broker = new Connection(pipeline);
        Browser browser = new Browser(folder.resolve("browser"))) {
      StageHost host =
          new StageHost(broker.around(), Services.installed(), pipeline.stages(), false);
      var running = CompletableFuture.runAsync(host::run, task -> new Thread(task).start());
      var meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
      try (Endpoints http =
          new Endpoints(new Address("127.0.0.1", port), host, meters, Duration.ofHours(1))) {
        browser.open("http://127.0.0.1:" + port);
        showsEachStageAtWork(browser);
        soon().untilAsserted(() -> drawsTheGraph(browser));
        soon().untilAsserted(() -> listsLettersAndCommits(browser));
        soon().untilAsserted(() -> isLegible(browser, "light", "rgb(246, 247, 249)"));
        soon().untilAsserted(() -> isLegible(browser, "dark", "rgb(18, 22, 28)"));
      } finally {
        host.stop();
        running.join();
      }
    }
  }

  /** The page loads itself anew every few seconds, so any one look at it may fail. */
  private static ConditionFactory soon() {
    return await().atMost(Duration.ofMinutes(2)).pollInSameThread();
  }

  private void addOrders(String row) throws IOException {
    Files.writeString(
        folder.resolve("inbox/" + ++files + ".csv"),
        "order_id,region,amount,update_time\n" + row + "\n");
  }

  private void showsEachStageAtWork(Browser browser) {
    String card =
        "running %s [1-9]\\d* rows/s lag \\d+ %s [1-9]\\d* read .*last 5 minutes peak [1-9]\\d*/s";
    soon()
        .pollInterval(Duration.ofSeconds(1))
        .untilAsserted(() -> {
          addOrders(files + ",north,1.50,2024-01-01");
          assertThat(texts(browser, "article"))
              .satisfiesExactly(
                  text ->
                      assertThat(text)
                          .matches("intake " + card.formatted("ingest to topic orders", "bytes"))
                          .contains("1 set aside"),
                  text ->
                      assertThat(text)
                          .matches(
                              "revenue " + card.formatted("aggregate to topic revenue", "records")),
                  text ->
                      assertThat(text)
                          .matches("store " + card.formatted("write to table orders", "records")),
                  text ->
                      assertThat(text)
                          .matches(
                              "feed "
                                  + card.formatted("export to topic order_changes", "records")));
        });
  }

  private static void drawsTheGraph(Browser browser) throws InterruptedException {
    String arrows =
        """
        const near = (edge, length, step) => {
          const at = edge.getPointAtLength(length).matrixTransform(edge.getScreenCTM());
          return document.elementFromPoint(at.x + step, at.y).closest('article').querySelector('b').innerText;
        };
        [...document.querySelectorAll('.edge')]
            .map(edge => near(edge, 0, -20) + ' to ' + near(edge, edge.getTotalLength(), 20)).join(', ')
        """;
    assertThat(browser.evaluate("{" + arrows + "}").asText())
        .isEqualTo("intake to revenue, intake to store, store to feed");
    assertThat(count(browser, ".plot", "[...part.children].some(bar => bar.offsetHeight > 20)"))
        .isEqualTo(4);
    assertThat(
            count(
                browser,
                "article",
                "part.scrollHeight > part.clientHeight || part.scrollWidth > part.clientWidth"))
        .isZero();
  }

  private static void listsLettersAndCommits(Browser browser) throws InterruptedException {
    assertThat(texts(browser, "#letters tr:has(td)"))
        .singleElement()
        .asString()
        .startsWith("intake type inbox/1.csv:2 column \"amount\"")
        .contains("0,north," + MARKUP);
    assertThat(count(browser, "img, script, link, iframe, form", "true")).isZero();
    assertThat(browser.evaluate("document.title").asText()).isEqualTo("shop - Lakehop");
    assertThat(texts(browser, "#commits tr:has(td)"))
        .isNotEmpty()
        .allMatch(row -> row.matches("[\\d-]{10} [\\d:]{8} orders \\d+ \\d+"));
  }

  private static void isLegible(Browser browser, String scheme, String background)
      throws InterruptedException, IOException {
    browser.prefer(scheme);
    assertThat(browser.evaluate("getComputedStyle(document.body).backgroundColor").asText())
        .isEqualTo(background);
    assertThat(browser.evaluate("{" + LEAST_CONTRAST + "}").asDouble()).isGreaterThan(4.5);
    Files.write(
        Shell.ROOT.resolve("cli/target/status-page-" + scheme + ".png"), browser.screenshot());
  }

  private static List<String> texts(Browser browser, String selector) throws InterruptedException {
    List<String> texts = new ArrayList<>();
    browser
        .evaluate(
            "[...document.querySelectorAll('%s')].map(part => part.innerText)".formatted(selector))
        .forEach(text -> texts.add(text.asText().replaceAll("\\s+", " ").strip()));
    return texts;
  }

  private static int count(Browser browser, String selector, String test)
      throws InterruptedException {
    return browser
        .evaluate(
            "[...document.querySelectorAll('%s')].filter(part => %s).length"
                .formatted(selector, test))
        .asInt();
  }
}
