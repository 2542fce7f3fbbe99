package dev.lakehop.lake.changes;

import dev.lakehop.lake.read.Fingerprints;
import dev.lakehop.lake.read.OwnReader;
import dev.lakehop.lake.read.Pass;
import dev.lakehop.lake.read.RowReader;
import dev.lakehop.lake.timeline.DataFile;
import dev.lakehop.lake.timeline.Slice;
import dev.lakehop.streaming.codec.Bytes;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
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
      Fingerprints earlier = new Fingerprints();
      Supplier<Pass<Change>> removed =
          () ->
              reader
                  .rows(before)
                  .map(
                      row ->
                          earlier.isTicked(content.apply(row))
                              ? null
                              : new Change(keys.apply(row), row, null, commit));
      if (after.files().isEmpty()) {
        return removed.get();
      }
      reader.rows(before).drain(row -> earlier.add(content.apply(row)));
      return reader
          .rows(after)
          .map(
              row ->
                  earlier.tick(content.apply(row))
                      ? null
                      : new Change(keys.apply(row), null, row, commit))
          .then(() -> earlier.hasUnticked() ? removed.get() : () -> null);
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
   * @param updates whether the earlier rows of updated keys are wanted, or only of deleted ones
   */
  record Logged(Slice start, List<Entry> entries, boolean updates) implements Work {
    @Override
    public Pass<Change> read(RowReader reader) {
      Function<InternalRow, UTF8String> keys = reader.keys();
      Fingerprints changed = new Fingerprints();
      int first = entries.get(0).commit();
      return Pass.each(
              entries.iterator(),
              entry -> changes(((OwnReader) reader).open(entry.file()), keys, entry.commit()))
          .map(
              change -> {
                if (!start.files().isEmpty() && (updates || change.after() == null)) {
                  changed.add(change.key());
                }
                return change;
              })
          .then(
              () ->
                  !changed.hasUnticked()
                      ? () -> null
                      : reader
                          .rows(start)
                          .map(
                              row ->
                                  changed.contains(keys.apply(row))
                                      ? new Change(keys.apply(row), row, row, first)
                                      : null));
    }

    private static Pass<Change> changes(
        OwnReader.Opened file, Function<InternalRow, UTF8String> keys, int commit) {
      Iterator<UTF8String> removed =
          Stream.concat(file.deleted().stream(), file.moved().stream()).iterator();
      return file.rows()
          .map(row -> new Change(keys.apply(row), null, row, commit))
          .then(() -> Pass.<UTF8String>of(removed).map(key -> new Change(key, null, null, commit)));
    }
  }
}
