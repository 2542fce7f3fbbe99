package dev.lakehop.writer.design;

import static java.util.Objects.requireNonNull;

import dev.lakehop.lake.table.TableColumns;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.pipeline.Suggestion;
import dev.lakehop.pipeline.Write;
import dev.lakehop.streaming.codec.Kind;
import dev.lakehop.streaming.codec.Shape;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The table that a stage's entry asks for, checked against the columns of its topic. */
public final class Design {
  private static final String PARTITION_BY = "to.partition_by";

  private final Write stage;
  private final Shape topic;
  private final Queries queries;
  private final Map<String, Column> sources = new LinkedHashMap<>();
  private final List<String> key;
  private final boolean keyed;
  private final Layout layout;
  private final Optional<Column> deleteWhen;
  private StructType wanted;

  /**
   * @throws InvalidPipeline if the entry does not suit the topic
   */
  public Design(Write stage, Shape topic, SparkSession spark) {
    this.stage = stage;
    this.topic = topic;
    queries = new Queries(stage, topic.columns(), spark);
    wanted = topic.columns();
    Stream.of(wanted.fieldNames()).forEach(name -> sources.put(name, Queries.named(name)));
    List<Layout.Partition> partitions =
        stage.to().partitionBy().stream().map(this::partition).toList();
    if (stage.to() instanceof Write.Hudi hudi) {
      key = hudi.key().orElse(topic.key()).stream().map(name -> column("to.key", name)).toList();
      keyed = hudi.key().isPresent() ? !key.isEmpty() : topic.keyed();
      String type = hudi.tableType().name().toLowerCase(Locale.ROOT);
      layout = new Layout(type, hudi.orderBy().map(this::orderBy).orElse(""), partitions);
      deleteWhen = hudi.deleteWhen().map(this::deleteWhen);
    } else {
      key = List.of();
      keyed = false;
      layout = new Layout(Layout.PARQUET, "", partitions);
      deleteWhen = Optional.empty();
    }
    requireDistinct("to.key", key);
    requireKeyOfUpdates();
    requireDistinct(PARTITION_BY, layout.partitionColumns());
    if (layout.parquet() && partitions.size() == wanted.size()) {
      throw stage.mistake(PARTITION_BY, "it names every column, which leaves none for the files");
    }
  }

  public Layout layout() {
    return layout;
  }

  /** The columns of a new table. */
  public TableColumns columns() {
    return evolve(new StructType(), new StructType());
  }

  /**
   * The columns that an existing table is to have from now on.
   *
   * @throws LakehopException if the table cannot become what the stage asks for
   */
  public TableColumns columns(Head table) {
    TableColumns old = table.columns();
    requireSame("table_type", table.layout().type(), layout.type());
    requireSame("key", old.keyed() ? old.key() : "", keyed ? key : "");
    requireSame("order_by", table.layout().orderBy(), layout.orderBy());
    requireSame("partition_by", written(table.layout()), written(layout));
    Stream.of(key, List.of(layout.orderBy()), layout.partitionColumns())
        .flatMap(List::stream)
        .filter(name -> !name.isEmpty())
        .forEach(name -> Evolution.requireSameSpelling(name, old.declared(), wanted));
    return evolve(old.declared(), old.stored());
  }

  private TableColumns evolve(StructType declared, StructType stored) {
    StructType merged = Evolution.merge(declared, wanted);
    return new TableColumns(
        merged, layout.parquet() ? merged : AvroForms.of(merged, stored), key, keyed);
  }

  /** How tasks turn the topic's records into changes of a table with these columns. */
  public RowPlan plan(TableColumns table, ZoneId zone) {
    List<String> inFolders = layout.partitionColumns();
    List<Expression> bound =
        queries.bind(Stream.of(table.declared().fields()).map(this::source).toList());
    List<Expression> cells = new ArrayList<>();
    for (int i = 0; i < bound.size(); i++) {
      DataType form = table.stored().apply(i).dataType();
      Expression cell = bound.get(i);
      if (!(layout.parquet() && inFolders.contains(table.declared().apply(i).name()))) {
        boolean same = DataType.equalsStructurally(cell.dataType(), form, true);
        cells.add(same ? cell : TableColumns.convert(cell, form));
      }
    }
    return new RowPlan(
        topic,
        zone,
        table,
        layout,
        cells,
        inFolders.stream().map(name -> bound.get(table.declared().fieldIndex(name))).toList(),
        deleteWhen.map(condition -> queries.bind(List.of(condition)).get(0)).orElse(null));
  }

  private Column source(StructField column) {
    Column source = sources.get(column.name());
    return source == null
        ? functions.lit(null).cast(column.dataType())
        : Evolution.conform(source, wanted.apply(column.name()).dataType(), column.dataType());
  }

  private String column(String entry, String name) {
    return Evolution.find(topic.columns(), name)
        .map(StructField::name)
        .orElseThrow(() ->
            stage.mistake(
                entry,
                "no column \"%s\" in topic \"%s\".%s"
                    .formatted(
                        name,
                        stage.from().topic(),
                        Suggestion.among(name, List.of(topic.columns().fieldNames())))));
  }

  private String orderBy(String written) {
    requireKey("order_by");
    String name = column("to.order_by", written);
    requireScalar("to.order_by", name);
    return name;
  }

  private Column deleteWhen(String sql) {
    requireKey("delete_when");
    Column condition = queries.parse("to.delete_when", sql);
    if (!queries.describe(condition).dataType().equals(DataTypes.BooleanType)) {
      throw stage.mistake("to.delete_when", "\"%s\" is not a condition".formatted(sql));
    }
    return condition;
  }

  private Layout.Partition partition(String written) {
    String name =
        Evolution.find(topic.columns(), written).isPresent() || written.matches("\\w+")
            ? column(PARTITION_BY, written)
            : computed(written);
    requireScalar(PARTITION_BY, name);
    // Readers cannot parse these two types from a folder's name, so their text is a column too.
    Column source = requireNonNull(sources.get(name));
    Kind kind = Kind.of(wanted.apply(name).dataType());
    if (kind == Kind.BINARY || kind == Kind.TIMESTAMP_NTZ) {
      Column text = kind == Kind.BINARY ? functions.hex(source) : source.cast("string");
      name = add(text.as(name + "_text"));
    }
    return new Layout.Partition(name, written);
  }

  private String computed(String sql) {
    Column value = queries.parse(PARTITION_BY, sql);
    Expression parsed = queries.expression(value);
    if (parsed instanceof UnresolvedAttribute column && column.nameParts().size() == 1) {
      return column(PARTITION_BY, column.nameParts().head());
    }
    if (!(parsed instanceof Alias)) {
      throw stage.mistake(PARTITION_BY, "give it a name, as in \"%s AS part\"".formatted(sql));
    }
    return add(value);
  }

  private String add(Column value) {
    StructField field = queries.describe(value);
    if (Evolution.find(wanted, field.name()).isPresent()) {
      throw stage.mistake(
          PARTITION_BY,
          "there is a column \"%s\" already. Choose another name".formatted(field.name()));
    }
    wanted = wanted.add(field);
    sources.put(field.name(), value);
    return field.name();
  }

  private void requireKey(String entry) {
    if (!keyed) {
      throw stage.mistake("to." + entry, entry + " needs a key, in the topic or under \"to\"");
    }
  }

  /**
   * Under another key, one row's changes could not find the row that they replace, and the changes
   * of two rows that hand a key over would arrive in no order.
   */
  private void requireKeyOfUpdates() {
    boolean updates =
        topic.content() == Shape.Content.UPDATES || topic.content() == Shape.Content.DEBEZIUM;
    if (keyed && updates && topic.keyed() && !Set.copyOf(key).equals(Set.copyOf(topic.key()))) {
      throw stage.mistake(
          "to.key",
          ("topic \"%s\" updates and deletes rows by the key %s, so a table with the key %s would keep rows that are gone."
                  + " Leave \"key\" out, or change the key in the stage that fills the topic")
              .formatted(stage.from().topic(), topic.key(), key));
    }
  }

  private void requireScalar(String entry, String name) {
    DataType type = wanted.apply(name).dataType();
    if (!Kind.supports(type) || Kind.of(type).isNested()) {
      throw stage.mistake(
          entry,
          "\"%s\" is of type %s. Use a number, a time or a string"
              .formatted(name, type.simpleString()));
    }
  }

  private void requireDistinct(String entry, List<String> names) {
    if (Set.copyOf(names).size() < names.size()) {
      throw stage.mistake(entry, "it names a column twice");
    }
  }

  private static Object written(Layout layout) {
    return layout.partitions().stream().map(p -> p.written().replaceAll("\\s+", " ")).toList();
  }

  private void requireSame(String entry, Object table, Object now) {
    if (!table.equals(now)) {
      throw new LakehopException(
          ("the table %s was made with %s \"%s\", which cannot become \"%s\". Change it back, or"
                  + " write to a new path")
              .formatted(stage.to().path(), entry, table, now));
    }
  }
}
