package dev.lakehop.cli.output;

import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.codec.JsonWriter;
import dev.lakehop.streaming.host.Terminal;
import java.io.PrintStream;
import java.util.List;
import java.util.StringJoiner;
import org.apache.spark.unsafe.types.UTF8String;

/** One object a line. Nulls are written, so every line has every field. */
record JsonListing(List<String> columns, PrintStream out) implements Listing {
  @Override
  public void add(List<Cell> row) {
    StringJoiner object = new StringJoiner(",", "{", "}");
    for (int i = 0; i < row.size(); i++) {
      String text = row.get(i).text();
      object.add(
          quoted(columns.get(i))
              + ":"
              + (text == null || row.get(i).literal() ? text : quoted(text)));
    }
    out.println(Terminal.harmless(object.toString()));
  }

  private static String quoted(String text) {
    Bytes json = new Bytes(text.length() + 2);
    JsonWriter.writeString(UTF8String.fromString(text), json);
    return json.toString();
  }
}
