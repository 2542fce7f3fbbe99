package dev.lakehop.ingest.files;

import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.format.Rules;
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
  static final long PIECE = 64 << 20;

  /** Less than this is not worth a second task, and the shuffle that comes with it. */
  private static final long WORTH_A_TASK = 4 << 20;

  private static final int MOST_FILES = 2000;
  private static final int MOST_CHANGES = 1000;
  private static final long COST_OF_A_FILE = 16 << 10;
  private static final long COST_OF_A_ROW = 128;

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
    inbox.stopWaiting();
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
    long records = mostRecords.orElse(Long.MAX_VALUE);
    Catalog.Entry entry = catalog.queue.isEmpty() ? null : catalog.queue.first();
    while (entry != null && room > COST_OF_A_FILE && records > 0 && batch.size() < MOST_FILES) {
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
          // What is read of a file never depends on the others, which may be gone on a second try.
          records -= mostRecords.isPresent() ? ready.forecast().records() : 0;
          if (records < 0 && !batch.isEmpty()) {
            break;
          }
          Work work = work(ready, room);
          batch.add(work);
          // A later file must not pass the rest of this one.
          boolean whole = work.slice().to() == Slice.END && !ready.mayHoldUp();
          room = whole ? room - work.cost() : 0;
        }
        entry = catalog.queue.higher(entry);
      }
    }
    return batch;
  }

  private Work work(Inbox.Turn.Ready ready, long room) {
    Known file = ready.file();
    long from = file.read().length();
    Slice all = new Slice(file, from, Slice.END, ready.closed(), ready.forecast().sum());
    if (file.extent() < 0) {
      long cost = COST_OF_A_FILE + ready.forecast().bytes();
      return new Work(
          cost <= PIECE ? all : all.part(from, from + PIECE / unit), Math.min(cost, PIECE), 0);
    }
    long length = Math.min(file.extent() - from, room / unit);
    return new Work(
        from + length == file.extent() ? all : all.part(from, from + length),
        COST_OF_A_FILE + length * unit,
        unit);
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
        List<Slice> piece = pieces.getLast();
        boolean cut = work.unit() > 0 && cost - 2 * COST_OF_A_FILE > room;
        long to = cut ? rest.from() + room / work.unit() : rest.to();
        piece.add(rest.part(rest.from(), to));
        rest = rest.part(to, rest.to());
        long taken = cut ? room : cost;
        cost -= taken;
        room -= taken;
      }
    }
    return pieces;
  }
}
