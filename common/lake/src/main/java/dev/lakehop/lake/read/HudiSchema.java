package dev.lakehop.lake.read;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.Optional;
import org.apache.commons.lang3.function.Failable;
import org.apache.hudi.HoodieSchemaConversionUtils;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.TableSchemaResolver;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.internal.schema.InternalSchema;
import org.apache.hudi.internal.schema.convert.InternalSchemaConverter;
import org.apache.hudi.internal.schema.utils.SerDeHelper;
import org.apache.spark.sql.types.StructType;

/**
 * The schema of another program's table, with Hudi's meta columns if it has them.
 *
 * @param evolved Hudi's record of renamed and dropped columns, or empty
 * @param commits with {@code evolved}, the commits' files, in which Hudi looks up a file's columns
 */
record HudiSchema(String avro, String evolved, String commits) implements Serializable {
  /** Nothing if the table has no columns yet. */
  static Optional<HudiSchema> of(HoodieTableMetaClient table) {
    TableSchemaResolver resolver = new TableSchemaResolver(table);
    boolean meta = table.getTableConfig().populateMetaFields();
    // Hudi Streamer gives the schema "null" to a commit for which its source had nothing.
    Optional<HoodieSchema> plain =
        resolver
            .getTableSchemaIfPresent(meta)
            .toJavaOptional()
            .flatMap(last -> isRecord(last) ? Optional.of(last) : earlier(table, resolver, meta));
    if (plain.isEmpty()) {
      return Optional.empty();
    }
    Option<InternalSchema> evolved =
        resolver.getTableHistorySchemaStrFromCommitMetadata().isPresent()
            ? resolver.getTableInternalSchemaFromCommitMetadata()
            : Option.empty();
    return Optional.of(
        evolved.isEmpty()
            ? new HudiSchema(plain.get().toString(), "", "")
            : new HudiSchema(
                InternalSchemaConverter.convert(evolved.get(), plain.get().getFullName())
                    .toString(),
                SerDeHelper.toJson(evolved.get()),
                table
                    .getCommitsAndCompactionTimeline()
                    .filterCompletedInstants()
                    .getInstantsAsStream()
                    .map(table.getInstantFileNameGenerator()::getFileName)
                    .collect(joining(","))));
  }

  private static boolean isRecord(HoodieSchema schema) {
    return schema.getType() == HoodieSchemaType.RECORD;
  }

  private static Optional<HoodieSchema> earlier(
      HoodieTableMetaClient table, TableSchemaResolver resolver, boolean meta) {
    return table
        .getCommitsTimeline()
        .filterCompletedInstants()
        .getReverseOrderedInstants()
        .map(Failable.asFunction((HoodieInstant commit) -> resolver.getTableSchema(commit, meta)))
        .filter(HudiSchema::isRecord)
        .findFirst();
  }

  HoodieSchema parsed() {
    return HoodieSchema.parse(avro);
  }

  Option<InternalSchema> internal() {
    return SerDeHelper.fromJson(evolved);
  }

  StructType columns() {
    return HoodieSchemaConversionUtils.convertHoodieSchemaToStructType(parsed()).asNullable();
  }
}
