package dev.lakehop.pipeline.parse;

import dev.lakehop.pipeline.Column;
import dev.lakehop.pipeline.ColumnType;
import dev.lakehop.pipeline.Suggestion;
import dev.lakehop.pipeline.Topic;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;

/** Reads an entry under {@code topics}. */
final class TopicEntry {
  private enum Format {
    JSON,
    TEXT
  }

  private TopicEntry() {}

  static Topic read(Value entry) {
    Names.check(entry, Names::topic);
    Block block = entry.ownedBy("topic \"" + entry.key() + "\"").block();
    boolean text =
        block.optional("format").flatMap(v -> v.choice(Format.class)).orElse(Format.JSON)
            == Format.TEXT;
    Map<String, Column> columns = columns(block);
    List<String> key = key(block, columns);
    if (text) {
      block.optional("columns").ifPresent(v -> v.complain("a text topic has no \"columns\""));
    }
    Topic topic =
        new Topic(
            entry.key(),
            entry.line(),
            text,
            columns.values().stream()
                .map(c -> new Column(c.name(), c.type(), c.nullable() && !key.contains(c.name())))
                .toList(),
            key,
            number(block, "partitions", 10_000),
            number(block, "replicas", 100),
            block.properties("config"));
    block.refuseOtherKeys();
    return topic;
  }

  /** The columns, by their names in lower case: Spark does not tell others apart. */
  private static Map<String, Column> columns(Block block) {
    Map<String, Column> columns = new LinkedHashMap<>();
    for (Value entry : block.entriesOf("columns")) {
      Column column =
          entry
              .as(type -> TypeText.column(entry.key(), type))
              .orElse(new Column(entry.key(), ColumnType.Scalar.STRING, true));
      if (columns.putIfAbsent(entry.key().toLowerCase(Locale.ROOT), column) != null) {
        entry.complain("column \"%s\" differs from another only in case".formatted(entry.key()));
      }
    }
    return columns;
  }

  private static List<String> key(Block block, Map<String, Column> columns) {
    List<String> names = columns.values().stream().map(Column::name).toList();
    List<String> key = new ArrayList<>();
    for (Value item : block.optional("key").map(Value::items).orElse(List.of())) {
      item.text()
          .ifPresent(name -> {
            Column column = columns.get(name.toLowerCase(Locale.ROOT));
            if (column == null) {
              item.complain(
                  "the key \"%s\" is not a column.%s"
                      .formatted(name, Suggestion.among(name, names)));
            } else if (key.contains(column.name())) {
              item.complain("the key names \"%s\" twice".formatted(name));
            } else {
              key.add(column.name());
            }
          });
    }
    return List.copyOf(key);
  }

  private static OptionalInt number(Block block, String key, int most) {
    return block.optional(key).flatMap(value -> value.count(most)).stream()
        .mapToInt(Long::intValue)
        .findFirst();
  }
}
