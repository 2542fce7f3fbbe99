package dev.lakehop.lake.changes;

import dev.lakehop.lake.read.Fingerprints;
import dev.lakehop.lake.read.GroupCopy;
import dev.lakehop.lake.read.OwnReader;
import dev.lakehop.lake.read.Pass;
import dev.lakehop.lake.read.RowReader;
import dev.lakehop.lake.timeline.DataFile;
import dev.lakehop.lake.timeline.Slice;
import dev.lakehop.streaming.codec.Bytes;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Files to read for changes. What is read from one file group is only a half of a change, since a
 * key may leave one group for another; {@link Pairing} joins the halves.
 */
sealed interface Work extends Serializable {
  Pass<Change> read(RowReader reader);

  /** The rows of a slice that have one of some keys, each as a change from itself to itself. */
  static Pass<Change> held(
      RowReader reader, Slice slice, Predicate<UTF8String> wanted, int commit) {
    Function<InternalRow, UTF8String> keys = reader.keys();
    return reader
        .rows(slice)
        .map(row -> {
          UTF8String key = keys.apply(row);
          return wanted.test(key) ? new Change(key, row, row, commit) : null;
        });
  }

  /** All the rows of a slice, as new. */
  record Whole(Slice slice, int commit) implements Work {
    @Override
    public Pass<Change> read(RowReader reader) {
      Function<InternalRow, UTF8String> keys = reader.keys();
      return reader.rows(slice).map(row -> new Change(keys.apply(row), null, row, commit));
    }
  }

  /**
   * The rows that only one of two slices has. Comparing what a query sees, and not what was
   * written, is what leaves losers out and finds deletes, whoever wrote the table and however.
   */
  record Difference(Slice before, Slice after, int commit) implements Work {
    @Override
    public Pass<Change> read(RowReader reader) {
      Function<InternalRow, UTF8String> keys = reader.keys();
      UnsafeProjection packed = UnsafeProjection.create(reader.columns());
      Bytes bytes = new Bytes(256);
      Function<InternalRow, UTF8String> content =
          row -> {
            UnsafeRow values = packed.apply(row);
            return bytes
                .clear()
                .add(
                    UTF8String.fromAddress(
                        values.getBaseObject(), values.getBaseOffset(), values.getSizeInBytes()))
                .add(keys.apply(row))
                .view();
          };
      if (after.files().isEmpty()) {
        return reader.rows(before).map(row -> new Change(keys.apply(row), row, null, commit));
      }
      Fingerprints earlier = new Fingerprints();
      Fingerprints unchanged = new Fingerprints();
      reader.rows(before).drain(row -> earlier.add(content.apply(row)));
      Pass.Step<InternalRow, Change> written =
          row -> {
            if (!earlier.tick(content.apply(row))) {
              return new Change(keys.apply(row), null, row, commit);
            }
            unchanged.add(keys.apply(row));
            return null;
          };
      Pass.Step<InternalRow, Change> removed =
          row -> {
            if (earlier.isTicked(content.apply(row))) {
              return null;
            }
            UTF8String key = keys.apply(row);
            // Another row may have the same key, and stay.
            unchanged.tick(key);
            return new Change(key, row, null, commit);
          };
      return reader
          .rows(after)
          .map(written)
          .then(() -> earlier.hasUnticked() ? reader.rows(before).map(removed) : () -> null)
          .then(() ->
              unchanged.hasTicked()
                  ? held(reader, after, unchanged::isTicked, commit)
                  : () -> null);
    }
  }

  /**
   * The last change of each key in the change files of Lakehop's writer.
   *
   * @param commits the files of each commit, oldest first
   * @param part with {@code parts}, which of the keys to take
   */
  record Latest(List<List<DataFile>> commits, int part, int parts) implements Work {
    @Override
    public Pass<Change> read(RowReader reader) {
      return ((OwnReader) reader)
          .latest(
              commits,
              (key, row) ->
                  parts == 1 || Math.floorMod(key.hashCode(), parts) == part
                      ? new Change(key, null, row, 0)
                      : null);
    }
  }

  /** A change file of Lakehop's writer, and the place of its commit. */
  record Entry(DataFile file, int commit) implements Serializable {}

  /**
   * What Lakehop's writer added to a file group, and then the rows that those keys had at the
   * start. Such a row is given as a change from itself to itself.
   *
   * @param folded the last commit whose changes are in the start's first file, or empty
   * @param updates whether the earlier rows of updated keys are wanted, or only of deleted ones
   */
  record Logged(Slice start, String folded, List<Entry> entries, boolean updates) implements Work {
    @Override
    public Pass<Change> read(RowReader reader) {
      OwnReader own = (OwnReader) reader;
      Function<InternalRow, UTF8String> keys = reader.keys();
      Pass<Change> changes =
          Pass.each(
              entries.iterator(), entry -> changes(own.open(entry.file()), keys, entry.commit()));
      if (start.files().isEmpty()) {
        return changes;
      }
      int first = entries.get(0).commit();
      List<DataFile> logs = entries.stream().map(Entry::file).toList();
      if (updates && GroupCopy.suits(start, logs)) {
        Set<UTF8String> few = new HashSet<>();
        return changes
            .peek(change -> few.add(change.key().clone()))
            .then(() ->
                GroupCopy.find(own, start, folded, few, logs)
                    .map(rows ->
                        Pass.<InternalRow>of(rows.iterator())
                            .map(row -> new Change(keys.apply(row), row, row, first)))
                    .orElseGet(() -> held(reader, start, few::contains, first)));
      }
      Fingerprints changed = new Fingerprints();
      return changes
          .peek(change -> {
            if (updates || change.after() == null) {
              changed.add(change.key());
            }
          })
          .then(() ->
              changed.hasUnticked() ? held(reader, start, changed::contains, first) : () -> null);
    }

    private static Pass<Change> changes(
        OwnReader.Opened file, Function<InternalRow, UTF8String> keys, int commit) {
      return file.rows()
          .map(row -> new Change(keys.apply(row), null, row, commit))
          .then(() ->
              Pass.<UTF8String>of(file.removed().iterator())
                  .map(key -> new Change(key, null, null, commit)));
    }
  }
}
