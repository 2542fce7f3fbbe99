package dev.lakehop.lake.changes;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * What happened to one key. Its parts are valid until the next change is asked for.
 *
 * @param before null if the row is new, or if its earlier state was not asked for
 * @param after null if the row was removed
 * @param commit its place among the commits that were asked for
 */
public record Change(
    UTF8String key, @Nullable InternalRow before, @Nullable InternalRow after, int commit) {}
