package dev.lakehop.lake.read;

import dev.lakehop.lake.table.TableColumns;
import dev.lakehop.pipeline.Suggestion;
import dev.lakehop.streaming.codec.Shape;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * What a table's rows look like to a user.
 *
 * @param columns under their declared names
 * @param meta Hudi's own columns
 * @param recordKey the columns that the table calls its key
 * @param key the columns that tell its rows apart
 * @param keyed false for a table of Lakehop's that is only appended to
 */
public record Layout(
    StructType columns,
    StructType meta,
    List<String> recordKey,
    List<String> key,
    boolean keyed,
    Partitioning partitioning) {
  private static final Pattern SPELLS_VALUES =
      Pattern.compile(".*\\.(Simple|Complex|AutoRecordGenWrapper)(Avro)?KeyGenerator|");

  static Layout own(TableColumns table, HoodieTableConfig config) {
    List<StructField> partitionedBy =
        partitionFields(config).stream()
            .map(name -> table.declared().apply(table.stored().fieldIndex(name)))
            .toList();
    return new Layout(
        table.declared(),
        TableColumns.META,
        table.key(),
        table.key(),
        table.keyed(),
        Partitioning.of(config, partitionedBy));
  }

  /**
   * Unless its writer uses a global index, which a table does not record, Hudi lets one record key
   * stand for a different row in each partition. So the partition is part of a row's identity.
   */
  static Layout foreign(StructType all, HoodieTableConfig config) {
    Map<Boolean, List<StructField>> isMeta =
        Stream.of(all.fields())
            .collect(
                Collectors.partitioningBy(
                    f -> HoodieRecord.HOODIE_META_COLUMNS_WITH_OPERATION.contains(f.name())));
    StructType columns = DataTypes.createStructType(isMeta.get(false));
    List<String> names = List.of(columns.fieldNames());
    List<String> keyFields = List.of(config.getRecordKeyFields().orElse(new String[0]));
    List<String> recordKey =
        !keyFields.isEmpty() && names.containsAll(keyFields)
            ? keyFields
            : List.of(HoodieRecord.RECORD_KEY_METADATA_FIELD);
    List<String> partitionFields = partitionFields(config);
    boolean spelled =
        names.containsAll(partitionFields)
            && (config.shouldDropPartitionColumns()
                || SPELLS_VALUES
                    .matcher(Objects.requireNonNullElse(config.getKeyGeneratorClassName(), ""))
                    .matches());
    List<String> partitionKey =
        keyFields.isEmpty() || partitionFields.isEmpty()
            ? List.of()
            : spelled || !config.populateMetaFields()
                ? partitionFields
                : List.of(HoodieRecord.PARTITION_PATH_METADATA_FIELD);
    return new Layout(
        columns,
        DataTypes.createStructType(isMeta.get(true)),
        recordKey,
        Stream.concat(recordKey.stream(), partitionKey.stream()).distinct().toList(),
        true,
        Partitioning.of(
            config, spelled ? partitionFields.stream().map(columns::apply).toList() : List.of()));
  }

  private static List<String> partitionFields(HoodieTableConfig config) {
    return Stream.of(config.getPartitionFields().orElse(new String[0]))
        .filter(name -> !name.isEmpty())
        .toList();
  }

  /** The layout of a table that Lakehop's writer is yet to make. */
  public static Layout of(Shape shape) {
    return new Layout(
        shape.columns(),
        TableColumns.META,
        shape.key(),
        shape.key(),
        shape.keyed(),
        Partitioning.NONE);
  }

  /** Hudi's columns, and then the user's. */
  public StructType all() {
    return DataTypes.createStructType(
        Stream.concat(
                Stream.of(meta.fields())
                    .filter(field -> columns.getFieldIndex(field.name()).isEmpty()),
                Stream.of(columns.fields()))
            .toList());
  }

  /**
   * The columns of these names, each once, found as SQL finds them.
   *
   * @throws IllegalArgumentException if one is not there
   */
  public StructType select(Collection<String> names) {
    StructField[] fields = all().fields();
    return DataTypes.createStructType(
        names.stream()
            .map(name ->
                Stream.concat(
                        Stream.of(fields).filter(field -> field.name().equals(name)),
                        Stream.of(fields).filter(field -> field.name().equalsIgnoreCase(name)))
                    .findFirst()
                    .orElseThrow(() ->
                        new IllegalArgumentException(
                            "the table has no column \"%s\".%s"
                                .formatted(
                                    name, Suggestion.among(name, List.of(columns.fieldNames()))))))
            .distinct()
            .toList());
  }
}
