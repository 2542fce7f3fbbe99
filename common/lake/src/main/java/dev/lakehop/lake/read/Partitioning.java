package dev.lakehop.lake.read;

import dev.lakehop.streaming.codec.Kind;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.util.PartitionPathEncodeUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * What the paths of a table's partitions tell of their rows.
 *
 * @param columns those whose values the paths spell; none if a key generator formats them
 * @param named whether a value is led by its column's name, as in {@code region=north}
 */
public record Partitioning(StructType columns, boolean named, boolean escaped)
    implements Serializable {
  static final Partitioning NONE = new Partitioning(new StructType(), false, false);

  private static final Set<String> NO_VALUE =
      Set.of(
          PartitionPathEncodeUtils.DEFAULT_PARTITION_PATH,
          PartitionPathEncodeUtils.DEPRECATED_DEFAULT_PARTITION_PATH);
  private static final Set<Kind> SPELLED_ONE_WAY =
      Set.of(Kind.STRING, Kind.BOOLEAN, Kind.BYTE, Kind.SHORT, Kind.INT, Kind.LONG, Kind.DATE);

  static Partitioning of(HoodieTableConfig config, List<StructField> columns) {
    return new Partitioning(
        DataTypes.createStructType(columns),
        Boolean.parseBoolean(config.getHiveStylePartitioningEnable()),
        Boolean.parseBoolean(config.getUrlEncodePartitioning()));
  }

  /** Chooses the partitions that may hold a row that meets the condition. */
  public Predicate<String> mayMeet(Condition condition) {
    Map<String, Boolean> answers = new HashMap<>();
    Map<List<String>, BasePredicate> tests = new HashMap<>();
    return partition ->
        answers.computeIfAbsent(
            partition,
            path -> {
              List<String> certain = certain(path);
              return mayHold(
                  tests.computeIfAbsent(certain, known -> condition.on(known).compile(columns)),
                  path);
            });
  }

  /** The columns whose values the path tells beyond doubt. */
  List<String> certain(String partition) {
    List<String> texts = texts(partition);
    return IntStream.range(0, texts.size())
        // The table's settings may say less than its writer did.
        .filter(
            i -> (named || !texts.get(i).contains("=")) && (escaped || !texts.get(i).contains("%")))
        .filter(i -> isCertain(texts.get(i), columns.apply(i).dataType()))
        .mapToObj(i -> columns.apply(i).name())
        .toList();
  }

  private boolean mayHold(BasePredicate test, String partition) {
    try {
      return test.eval(values(partition));
    } catch (RuntimeException e) {
      // The rows will fail it too, and are then reported one by one.
      return true;
    }
  }

  /** The partition's values, with null for each that its path does not tell. */
  InternalRow values(String partition) {
    List<String> texts = texts(partition);
    InternalRow values = new GenericInternalRow(columns.size());
    for (int i = 0; i < texts.size(); i++) {
      if (!texts.get(i).equals(PartitionPathEncodeUtils.DEFAULT_PARTITION_PATH)) {
        values.update(
            i,
            cast(Literal.create(texts.get(i), DataTypes.StringType), columns.apply(i).dataType())
                .eval(null));
      }
    }
    return values;
  }

  private List<String> texts(String partition) {
    List<String> parts =
        columns.size() == 1 ? List.of(partition) : List.of(partition.split("/", -1));
    if (parts.size() != columns.size()) {
      return List.of();
    }
    return parts.stream()
        .map(part -> named ? part.substring(part.indexOf('=') + 1) : part)
        .map(part -> escaped ? PartitionPathEncodeUtils.unescapePathName(part) : part)
        .toList();
  }

  private static boolean isCertain(String text, DataType type) {
    if (type.equals(DataTypes.TimestampType)) {
      return text.endsWith("Z")
          && cast(Literal.create(text, DataTypes.StringType), type).eval(null) != null;
    }
    // A path drops a slash at its end, and a value that does not survive the way back is not ours.
    return !NO_VALUE.contains(text)
        && !text.isEmpty()
        && !text.contains("/")
        && Kind.supports(type)
        && SPELLED_ONE_WAY.contains(Kind.of(type))
        && text.equals(
            String.valueOf(
                cast(cast(Literal.create(text, DataTypes.StringType), type), DataTypes.StringType)
                    .eval(null)));
  }

  private static Expression cast(Expression value, DataType type) {
    return new Cast(value, type, Option.apply("UTC"), EvalMode.TRY());
  }
}
