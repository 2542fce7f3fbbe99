package dev.lakehop.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehop.lake.table.HudiSettings;
import dev.lakehop.streaming.ledger.Json;
import dev.lakehop.streaming.spark.Sessions;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** What a new user meets first. */
class FirstMinutesTest {
  @TempDir Path folder;

  @Test
  void aSpreadsheetsFileBecomesAQueriedTableWithNoEditing() throws IOException {
    Path sample =
        Files.writeString(
            folder.resolve("Verkäufe 2024.csv"),
            """
            \ufeffSales, first quarter

            No;Post code;Day;Price ${net};Paid;Due
            1;01067;31.01.2024;1.234,50;TRUE;01/02/2024
            2;80331;29.02.2024;7,5;false;03/04/2024
            """);
    Path pipeline = folder.resolve("new/pipeline.yaml");
    Commands.run(0, "init", pipeline.getParent(), "--from", sample);

    assertThat(Files.readString(pipeline))
        .contains(
            "# key: [No]",
            "No: bigint",
            "Post code: string",
            "Day: date",
            "\"Price $${net}\": double",
            "Paid: boolean",
            "date_format: d.M.yyyy",
            "Due: string    # to read it as a date");
    assertThat(Commands.run(0, "test", "-f", pipeline).out()).contains("1 passed, 0 failed");
    assertThat(Commands.run(2, "init", pipeline.getParent()).err()).contains("is there already");

    Files.copy(sample, pipeline.resolveSibling("inbox/first.csv"));
    Commands.run(0, "run", "-f", pipeline, "--drain");
    assertThat(
            Commands.run(
                    0,
                    "sql",
                    "-f",
                    pipeline,
                    "--format",
                    "csv",
                    "SELECT `Post code`, Day FROM verkaufe_2024 ORDER BY No")
                .out())
        .isEqualTo("Post code,Day\n01067,2024-01-31\n80331,2024-02-29\n");
  }

  @Test
  void whatASampleLeavesOpenIsSaidAndNotGuessed() throws IOException {
    String text = ",city,sent,n,empty,a,A\n0,Málaga,12/01/2024,NA,,1,2\n1,Bonn,03/15/2024,2,,1,2\n";
    Path sample = Files.writeString(folder.resolve("s.csv"), text, ISO_8859_1);

    assertThat(Commands.run(0, "init", folder.resolve("wrong"), "--from", sample).err())
        .contains("1 of its rows would become dead letters");
    assertThat(Commands.run(0, "init", folder, "--from", sample, "--encoding", "latin1").err())
        .contains("the columns city, sent, n, empty.")
        .doesNotContain("dead letters");
    assertThat(Files.readString(folder.resolve("pipeline.yaml")))
        .contains(
            "encoding: ISO-8859-1, date_format: M/d/yyyy",
            "n: string    # can be bigint",
            "# _1 is left out",
            "# A is left out");
    assertThat(folder.resolve("tests/store.yaml")).content(UTF_8).contains("Málaga", "2024-12-01");
  }

  @Test
  void aParquetSampleGivesItsOwnTypes() throws IOException {
    Sessions.start("tests", HudiSettings.spark())
        .sql(
            "SELECT 1.50 AS price, array(1) AS ids, timestamp_ntz'2024-01-01 10:00:00.123456' AS at")
        .write()
        .parquet(folder.resolve("out").toString());
    File part =
        FileUtils.listFiles(folder.resolve("out").toFile(), new String[] {"parquet"}, false)
            .iterator()
            .next();
    Commands.run(
        0, "init", folder, "--from", Files.move(part.toPath(), folder.resolve("50% [a].parquet")));

    assertThat(Files.readString(folder.resolve("pipeline.yaml")))
        .contains("price: decimal(3,2)", "array<int>", "at: timestamp_ntz", "format: parquet");
    assertThat(Files.readString(folder.resolve("tests/store.yaml"))).contains("10:00:00.123456");
  }

  @Test
  void aQueryLeavesNoFolderBehind() throws IOException {
    try (Shell shell = new Shell(folder)) {
      assertThat(shell.run(2, "sql", "SELECT * FROM nope").err()).contains("no table \"nope\"");
    }

    assertThat(folder).isDirectoryNotContaining(Files::isDirectory);
  }

  @Test
  void aMissingOrMistypedCommandIsHelpedAlong() {
    assertThat(Commands.run(2).err()).contains("Commands:", "lakehop demo");
    assertThat(Commands.run(2, "rnu").err()).contains("no command \"rnu\". Did you mean \"run\"?");
    assertThat(Commands.run(0, "generate-completion").out()).contains("dead-letters", "--drain");
  }

  @Test
  void nestedJsonIsInferredAndMixedValuesAreLeftOut() throws IOException {
    Path sample =
        Files.writeString(
            folder.resolve("e.json"),
            """
            [{"at": "2024-01-31 09:30", "n": 1, "tags": ["a"], "user": {"id": 1, "full name": "A", "x": 1}, "any": 1},
             {"at": "2024-01-31T10:00:00.123456Z", "n": 1.5, "tags": [], "user": {"x": "one"}, "any": "one"}]
            """);
    Commands.run(0, "init", folder, "--from", sample);

    assertThat(Files.readString(folder.resolve("pipeline.yaml")))
        .contains(
            "at: timestamp",
            "n: double",
            "array<string>",
            "struct<id:bigint, `full name`:string>",
            "# any is left out",
            "# \"user.x\" is left out");
    Commands.run(0, "test", "-f", folder.resolve("pipeline.yaml"));
  }

  @Test
  void theShopsCasesPassAndAWrongOneShowsItsDifference() throws IOException {
    Commands.run(0, "init", folder);
    Files.writeString(
        folder.resolve("tests/wrong.yaml"),
        "stage: feed\nbatches: [[{order_id: 1, region: north, order_status: new, update_time: 2024-01-01}]]\nexpect: [{order_id: 2}]\n");

    assertThat(Commands.run(1, "test", "-f", folder.resolve("pipeline.yaml")).out())
        .contains(
            "missing:    {\"order_id\":2}", "unexpected: {\"order_id\":1}", "2 passed, 1 failed");
  }

  @Test
  void validateReportsMistakesOfTheFileAndOfItsQueriesTogether() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("p.yaml"),
            Shop.example("pipeline.yaml")
                .replace("sum(amount)", "sum(ammount)")
                .replace("order_by", "orderby"));

    assertThat(Commands.run(2, "validate", "-f", file).err().lines())
        .satisfiesExactly(
            line ->
                assertThat(line)
                    .contains(
                        "p.yaml:24: aggregate \"revenue\": no column \"ammount\" in topic \"orders\". Did you mean \"amount\"?"),
            line -> assertThat(line).contains("p.yaml:33:", "Did you mean \"order_by\"?"));
  }

  @Test
  void everyCommandHasAnExampleInItsHelpAndALineInTheReference() throws IOException {
    String reference = Files.readString(Shell.ROOT.resolve("docs/command-line.md"));
    Set<String> verbs = new TreeSet<>(new CommandLine(new Lakehop()).getSubcommands().keySet());

    assertThat(reference).contains(verbs.stream().map(verb -> "`" + verb).toList());

    assertThat(verbs)
        .allSatisfy(verb ->
            assertThat(Commands.run(0, verb, "--help").out())
                .contains("Example", "lakehop " + verb));
  }

  @Test
  void thePublishedSchemaIsTheParsersAndEachKeyIsInTheReference() throws IOException {
    String schema = Commands.run(0, "schema").out();
    List<String> keys =
        Json.read(schema, JsonNode.class).findValues("properties").stream()
            .flatMap(FirstMinutesTest::keysBelow)
            .toList();

    assertThat(Shell.ROOT.resolve("docs/pipeline.schema.json")).hasContent(schema);
    assertThat(keys).contains("glob", "order_by", "max_ahead");
    assertThat(Files.readString(Shell.ROOT.resolve("docs/pipeline-file.md")))
        .contains(keys.stream().map(key -> "`" + key).toList());
  }

  private static Stream<String> keysBelow(JsonNode properties) {
    return Stream.concat(
        properties.properties().stream().map(Map.Entry::getKey),
        properties.findValues("properties").stream().flatMap(FirstMinutesTest::keysBelow));
  }
}
