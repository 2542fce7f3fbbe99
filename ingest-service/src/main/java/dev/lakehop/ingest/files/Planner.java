package dev.lakehop.ingest.files;

import dev.lakehop.ingest.format.Rules;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.stage.StageContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Chooses the next batch from the queue, and shares it out among the tasks. */
final class Planner {
  /** The work of one task, in bytes of text. */
  private static final long PIECE = 64 << 20;

  /** Less than this is not worth a second task, and the shuffle that comes with it. */
  private static final long WORTH_A_TASK = 4 << 20;

  private static final int MOST_FILES = 2000;
  private static final int MOST_CHANGES = 1000;
  private static final long COST_OF_A_FILE = 16 << 10;
  private static final long COST_OF_A_ROW = 128;
  private static final long COST_OF_A_PACKED_BYTE = 6;

  /** A slice, and what it costs. One with a {@code unit}, the cost of a byte or row, can be cut. */
  private record Work(Slice slice, long cost, long unit) {}

  private final Inbox inbox;
  private final long unit;
  private final OptionalLong mostRecords;
  private final int tasks;

  Planner(Inbox inbox, Rules rules, StageContext context) {
    this.inbox = inbox;
    unit = rules.format() == Ingest.Format.PARQUET ? COST_OF_A_ROW : 1;
    mostRecords = context.stage().settings().maxRowsPerBatch();
    // Only a task that reads from the start of the batch can count its records.
    tasks = mostRecords.isPresent() ? 1 : context.spark().sparkContext().defaultParallelism();
  }

  Optional<FileRange> next() throws IOException {
    inbox.catalog.stopWaiting(inbox.closedSince());
    List<Work> batch = gather();
    return batch.isEmpty()
        ? Optional.empty()
        : Optional.of(new FileRange(share(batch), mostRecords.orElse(Long.MAX_VALUE)));
  }

  private List<Work> gather() throws IOException {
    Catalog catalog = inbox.catalog;
    List<Work> batch = new ArrayList<>();
    Map<String, Integer> changes = new HashMap<>();
    long room = tasks * PIECE;
    long files = Math.min(MOST_FILES, mostRecords.orElse(MOST_FILES));
    Catalog.Entry entry = catalog.queue.isEmpty() ? null : catalog.queue.first();
    while (entry != null && room > COST_OF_A_FILE && batch.size() < files) {
      Inbox.Turn turn = inbox.turnOf(entry);
      if (turn instanceof Inbox.Turn.Changed && batch.isEmpty()) {
        if (changes.merge(entry.seen.path(), 1, Integer::sum) > MOST_CHANGES) {
          throw new LakehopException(
              "%s is different each time it is opened. Move it out of the folder"
                  .formatted(inbox.tree.shown(entry.seen.path())));
        }
        catalog.drop(entry.seen.path());
        catalog.look(entry.seen.path());
        entry = catalog.queue.isEmpty() ? null : catalog.queue.first();
      } else if (turn instanceof Inbox.Turn.Changed || turn instanceof Inbox.Turn.Hold) {
        break;
      } else {
        if (turn instanceof Inbox.Turn.Ready ready) {
          Work work = work(ready.file(), ready.closed(), room);
          batch.add(work);
          // A later file must not pass the rest of this one.
          room = work.slice().to() == Slice.END ? room - work.cost() : 0;
        }
        entry = catalog.queue.higher(entry);
      }
    }
    return batch;
  }

  private Work work(Known file, boolean closed, long room) {
    long from = file.read().length();
    if (file.extent() < 0) {
      long cost = COST_OF_A_FILE + file.seen().size() * COST_OF_A_PACKED_BYTE;
      long to = cost <= PIECE ? Slice.END : from + PIECE / unit;
      return new Work(new Slice(file, from, to, closed), Math.min(cost, PIECE), 0);
    }
    long length = Math.min(file.extent() - from, room / unit);
    long to = from + length == file.extent() ? Slice.END : from + length;
    return new Work(new Slice(file, from, to, closed), COST_OF_A_FILE + length * unit, unit);
  }

  private List<List<Slice>> share(List<Work> batch) {
    long total = batch.stream().mapToLong(Work::cost).sum();
    long count = Math.max(1, Math.min(tasks, total / WORTH_A_TASK));
    long share = total / count;
    List<List<Slice>> pieces = new ArrayList<>();
    long room = 0;
    for (Work work : batch) {
      Slice rest = work.slice();
      for (long cost = work.cost(); cost > 0; ) {
        if (room < COST_OF_A_FILE && pieces.size() < count) {
          pieces.add(new ArrayList<>());
          room = pieces.size() == count ? Long.MAX_VALUE : share;
        }
        List<Slice> piece = pieces.get(pieces.size() - 1);
        boolean cut = work.unit() > 0 && cost - 2 * COST_OF_A_FILE > room;
        long to = cut ? rest.from() + room / work.unit() : rest.to();
        piece.add(new Slice(rest.file(), rest.from(), to, rest.closed()));
        rest = new Slice(rest.file(), to, rest.to(), rest.closed());
        long taken = cut ? room : cost;
        cost -= taken;
        room -= taken;
      }
    }
    return pieces;
  }
}
