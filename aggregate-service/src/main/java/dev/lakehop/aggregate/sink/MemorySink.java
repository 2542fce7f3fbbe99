package dev.lakehop.aggregate.sink;

import dev.lakehop.streaming.host.RowsOnShow;
import dev.lakehop.streaming.stage.Batch;
import dev.lakehop.streaming.stage.Sink;
import dev.lakehop.streaming.topic.RowEncoder;
import java.io.Serializable;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Keeps the latest rows of the result for {@code /rows/STAGE}, up to a limit. */
public final class MemorySink implements Sink, RowsOnShow {
  private static final int MOST_ROWS = 10_000;

  /** The last rows of one task, by key or by number. A null value is a delete. */
  private record Part(LinkedHashMap<String, @Nullable String> rows, long count)
      implements Serializable {}

  private final RowEncoder.Factory encoders;
  private final boolean keyed;
  private final boolean complete;
  private final LinkedHashMap<String, @Nullable String> table = new LinkedHashMap<>();

  public MemorySink(RowEncoder.Factory encoders, boolean keyed, boolean complete) {
    this.encoders = encoders;
    this.keyed = keyed;
    this.complete = complete;
  }

  @Override
  public Written write(Batch batch, JavaRDD<InternalRow> rows) {
    RowEncoder.Factory factory = encoders;
    boolean byKey = keyed;
    boolean keepFirst = complete;
    long number = batch.number();
    List<Part> parts =
        rows.mapPartitionsWithIndex(
                (task, part) ->
                    List.of(
                            gather(
                                part,
                                factory.open(),
                                byKey ? null : number + "/" + task + "/",
                                keepFirst))
                        .iterator(),
                false)
            .collect();
    show(parts);
    return Written.rows(parts.stream().mapToLong(Part::count).sum());
  }

  private static Part gather(
      Iterator<InternalRow> rows,
      RowEncoder encoder,
      @Nullable String numbering,
      boolean keepFirst) {
    LinkedHashMap<String, @Nullable String> kept = new LinkedHashMap<>();
    AtomicLong count = new AtomicLong();
    RowEncoder.Records out =
        (key, value) -> {
          long number = count.getAndIncrement();
          put(
              kept,
              numbering == null ? String.valueOf(key) : numbering + number,
              value == null ? null : value.toString(),
              keepFirst);
        };
    rows.forEachRemaining(row -> encoder.encode(row, out));
    return new Part(kept, count.get());
  }

  private synchronized void show(List<Part> parts) {
    // Where updates were dropped, older rows of their keys must not stay.
    if (complete || parts.stream().anyMatch(part -> part.count() > MOST_ROWS)) {
      table.clear();
    }
    for (Part part : parts) {
      part.rows()
          .forEach((key, value) -> {
            if (value == null) {
              table.remove(key);
            } else {
              put(table, key, value, complete);
            }
          });
    }
  }

  /** A complete result keeps its first rows, as ORDER BY would have it; others keep their last. */
  private static void put(
      Map<String, @Nullable String> rows, String key, @Nullable String value, boolean keepFirst) {
    rows.remove(key);
    if (rows.size() == MOST_ROWS) {
      if (keepFirst) {
        return;
      }
      rows.remove(rows.keySet().iterator().next());
    }
    rows.put(key, value);
  }

  @Override
  public synchronized List<String> rows() {
    return table.values().stream().map(Objects::requireNonNull).toList();
  }
}
