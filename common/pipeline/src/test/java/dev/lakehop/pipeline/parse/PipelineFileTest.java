package dev.lakehop.pipeline.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehop.pipeline.Column;
import dev.lakehop.pipeline.ColumnType;
import dev.lakehop.pipeline.InvalidPipeline;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Stage;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineFileTest {
  private static final String SHOP =
      """
      name: shop
      kafka:
        bootstrap.servers: ${KAFKA:-localhost:9092}
        ssl.key.password: ${SECRET}
      topics:
        orders:
          key: [Order_ID]
          columns:
            order_id: bigint
            amount: DECIMAL(12, 2) not null
            lines: "array<struct<`unit price`: double, tags: map<string, int>>>"
      export:
        feed: {from: {hudi: ./lake/orders/, since: 2024-01-31}, to: {topic: changes}}
      write:
        store: {from: {topic: orders}, to: {hudi: lake/orders}, every: 500ms}
      """;

  @TempDir Path folder;

  private PipelineFile read(byte[] content) throws IOException {
    return PipelineFile.read(
        Files.write(folder.resolve("p.yaml"), content), Map.of("SECRET", "hunter2"));
  }

  private List<String> problems(String yaml) throws IOException {
    return read(yaml.getBytes(UTF_8)).problems().stream()
        .map(p -> p.line().number() + ": " + p.cause())
        .toList();
  }

  @Test
  void theFileBecomesTypedRecordsThatKnowTheirLines() throws IOException {
    Pipeline shop = read(SHOP.getBytes(UTF_8)).pipeline();

    assertThat(shop.kafka())
        .containsEntry("bootstrap.servers", "localhost:9092")
        .containsEntry("ssl.key.password", "hunter2");
    assertThat(shop.toString()).doesNotContain("hunter2");
    assertThat(shop.topics().get("orders").columns())
        .startsWith(
            new Column("order_id", ColumnType.Scalar.BIGINT, false),
            new Column("amount", new ColumnType.DecimalOf(12, 2), false));
    assertThat(shop.inFlowOrder()).extracting(Stage::name).containsExactly("store", "feed");
    assertThat(shop.upstreamOf(shop.stage("feed"))).containsExactly(shop.stage("store"));
    assertThat(shop.stage("store").settings().every()).isEqualTo(Duration.ofMillis(500));
    assertThat(shop.stage("store").settings().line("to.hudi").number()).isEqualTo(15);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aFileSavedOnWindowsReadsTheSame(String encoding) throws IOException {
    Pipeline clean = read(SHOP.getBytes(UTF_8)).pipeline();

    assertThat(
            read(("\ufeff" + SHOP.replace("\n", "\r\n")).getBytes(Charset.forName(encoding)))
                .pipeline())
        .isEqualTo(clean);
  }

  @Test
  void everyMistakeIsReportedWithItsLineAndASuggestion() throws IOException {
    assertThat(
            problems(
                """
                name: shop
                timezone: Mars
                topics:
                  orders:
                    key: [order_no]
                    columns: {order_id: bigint, page: strng}
                write:
                  store:
                    from: {topic: ordrs}
                    to: {hudi: lake, partiton_by: [order_id]}
                    every: soon
                state: ${NOWHERE}
                """))
        .satisfiesExactlyInAnyOrder(
            p -> assertThat(p).startsWith("2:").contains("not a time zone"),
            p -> assertThat(p).startsWith("5:").contains("Did you mean \"order_id\"?"),
            p -> assertThat(p).startsWith("6:").contains("Did you mean \"string\"?"),
            p -> assertThat(p).startsWith("9:").contains("Did you mean \"orders\"?"),
            p -> assertThat(p).startsWith("10:").contains("Did you mean \"partition_by\"?"),
            p -> assertThat(p).startsWith("11:").contains("not a duration"),
            p -> assertThat(p).startsWith("12:").contains("NOWHERE is not set"));
  }

  @Test
  void aNoBreakSpaceFromAWebPageIsNamed() {
    assertThatThrownBy(() -> problems("name:\u00a0shop\n\ntopics:\n"))
        .hasMessageContaining("no-break space");
  }

  @Test
  void cyclesAndNamesUsedTwiceAreRefused() throws IOException {
    assertThat(
            problems(
                """
                name: shop
                aggregate:
                  a: {from: {topic: x}, sql: q, to: {topic: x}}
                export:
                  a: {from: {hudi: t}, to: console}
                """))
        .satisfiesExactlyInAnyOrder(
            p -> assertThat(p).contains("two stages are named \"a\""),
            p -> assertThat(p).contains("comes back to it"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"hunter2", "*hunter2", "!hunter2!x y"})
  void brokenYamlIsReportedWithoutItsText(String password) {
    assertThatThrownBy(() -> problems("name: shop\nkafka:\n  password: " + password + "\n"))
        .isInstanceOf(InvalidPipeline.class)
        .hasMessageContaining("not valid YAML")
        .hasMessageNotContaining("hunter2");
  }
}
