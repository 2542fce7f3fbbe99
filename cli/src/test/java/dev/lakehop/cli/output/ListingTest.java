package dev.lakehop.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

class ListingTest {
  private static String print(
      BiFunction<List<String>, PrintStream, Listing> format, Object... row) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Listing listing = format.apply(List.of("a", "b", "c"), new PrintStream(out, true, UTF_8));
    listing.add(row);
    listing.finish();
    return out.toString(UTF_8);
  }

  @Test
  void textStaysTextInASpreadsheetAndNumbersStayNumbers() {
    assertThat(print(CsvListing::new, "=1+1", -5, "say \"a\",\nb"))
        .isEqualTo("a,b,c\n'=1+1,-5,\"say \"\"a\"\",\nb\"\n");
    assertThat(print(CsvListing::new, null, "", " @x")).isEqualTo("a,b,c\n,\"\",' @x\n");
  }

  @Test
  void controlCharactersNeverReachATerminal() {
    String noisy = "\u001b[2J\u009b\u202e";

    assertThat(print(TableListing::new, noisy, 12, null))
        .endsWith("\\u001b[2J\\u009b\\u202e  12  NULL\n");
    assertThat(print(CsvListing::new, noisy, 1, 2)).endsWith("\\u001b[2J\\u009b\\u202e,1,2\n");
    assertThat(print(JsonListing::new, noisy, true, null))
        .isEqualTo("{\"a\":\"\\u001b[2J\\u009b\\u202e\",\"b\":true,\"c\":null}\n");
  }
}
