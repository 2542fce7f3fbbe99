package dev.lakehop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.lakehop.ingest.sample.Sample;
import dev.lakehop.streaming.host.Terminal;
import dev.lakehop.streaming.ledger.Json;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.text.Normalizer;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The files that {@code init} writes for a sample. */
record Starter(String name, Sample sample, Charset encoding) {
  private static final int ROWS_IN_CASE = 3;

  static Starter of(Path file, Charset encoding) {
    String stem =
        file.getFileName().toString().replaceFirst("\\.(gz|zst)$", "").replaceFirst("\\.\\w+$", "");
    String name =
        Normalizer.normalize(stem, Normalizer.Form.NFD)
            .replaceAll("\\p{M}", "")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "_")
            .replaceAll("^_|_$", "");
    String word = name.matches("[a-z].*") ? name : name.isEmpty() ? "events" : "events_" + name;
    return new Starter(
        word.substring(0, Math.min(word.length(), 60)), Sample.of(file, encoding), encoding);
  }

  String pipeline() {
    return """
    # Files put in "inbox" become rows of the table "%1$s". With no "kafka" block, an embedded
    # broker is used.
    name: %1$s

    topics:
      %1$s:
        # With a key, a later row replaces an earlier one. Without, every row is kept.
        # %2$s
        columns:
    %3$s
    ingest:
      intake:
        from: {files: inbox, %4$s}
        to: {topic: %1$s}

    write:
      store:
        from: {topic: %1$s}
        to: {hudi: lake/%1$s}
    """
        .formatted(name, keyHint(), columns().indent(6), reading());
  }

  private String reading() {
    return "format: "
        + sample.format().name().toLowerCase(Locale.ROOT)
        + (encoding.equals(UTF_8) ? "" : ", encoding: " + encoding)
        + sample.dateFormat().map(pattern -> ", date_format: " + pattern).orElse("");
  }

  private String keyHint() {
    return sample.uniqueColumns().stream()
        .findFirst()
        .map(
            column -> "key: [%s]    # no two rows of the sample share it".formatted(scalar(column)))
        .orElse("key: [COLUMN, ...]");
  }

  private String columns() {
    Map<String, String> remarks = new TreeMap<>(sample.remarks());
    List<String> lines = new ArrayList<>();
    for (StructField column : sample.columns().fields()) {
      String remark = remarks.remove(column.name());
      lines.add(
          scalar(column.name())
              + ": "
              + scalar(spell(column.dataType()))
              + (remark == null ? "" : "    # " + Terminal.harmless(remark)));
    }
    remarks.forEach((column, remark) -> lines.add("# " + scalar(column) + " is " + remark));
    return String.join("\n", lines);
  }

  private static String spell(DataType type) {
    if (type instanceof StructType struct) {
      return Stream.of(struct.fields())
          .map(field -> QuotingUtils.quoteIfNeeded(field.name()) + ":" + spell(field.dataType()))
          .collect(joining(", ", "struct<", ">"));
    }
    if (type instanceof MapType map) {
      return "map<" + spell(map.keyType()) + ", " + spell(map.valueType()) + ">";
    }
    return type instanceof ArrayType array
        ? "array<" + spell(array.elementType()) + ">"
        : type.catalogString();
  }

  /** Text that YAML, and the reading of the environment, will leave as it is. */
  private static String scalar(String text) {
    boolean plain =
        text.matches("[A-Za-z_]\\w*( \\w+)*|decimal\\([\\d,]+\\)")
            && !text.equalsIgnoreCase("null");
    return plain ? text : Terminal.harmless(Json.write(text.replace("${", "$${")));
  }

  String testCase() {
    RowSpelling declared = new RowSpelling(sample.columns(), ZoneOffset.UTC);
    List<String> rows =
        sample.rows().stream()
            .limit(ROWS_IN_CASE)
            .map(declared::of)
            .map(Terminal::harmless)
            .toList();
    return """
    # Rows of the sample go into the stage "store", and must be found in its table. Run: lakehop test
    stage: store
    batches:
      - - %s
    expect:
      - %s
    """
        .formatted(String.join("\n    - ", rows), String.join("\n  - ", rows));
  }
}
