package dev.lakehop.exporter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.codec.JsonWriter;
import dev.lakehop.streaming.codec.Limits;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.deadletter.DeadLetters;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.stage.Cursor;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Makes a task's records, as rows of a key and a value.
 *
 * @param <T> what the task reads
 */
abstract class FeedWriter<T> implements Cursor {
  private static final byte[] NULL = "null".getBytes(UTF_8);

  /**
   * What every task of a batch is told.
   *
   * @param origins by the place of a change's commit
   * @param console whether a delete must be spelled out, since the console shows no keys
   * @param largest the most bytes that the topic takes in a record
   * @param settings stands for those under which a dead letter was made
   */
  record Setup(Feed feed, List<Origin> origins, boolean console, int largest, String settings)
      implements Serializable {}

  final RowText text;
  final Bytes afterBuffer = new Bytes(256);
  final Setup setup;
  private final Iterator<T> input;
  private final DeadLetters letters;
  private final InternalRow record = new GenericInternalRow(2);
  private final Bytes value = new Bytes(256);
  private final Map<Integer, byte[]> envelopeEnds = new HashMap<>();
  private long read;

  FeedWriter(Setup setup, Iterator<T> input, DeadLetters letters) {
    this.setup = setup;
    this.input = input;
    this.letters = letters;
    text = new RowText(setup.feed());
  }

  /** The record for one thing read, made by {@link #record}, or null if it gives none. */
  abstract @Nullable InternalRow write(T thing);

  @Override
  public @Nullable InternalRow next() {
    while (input.hasNext()) {
      read++;
      InternalRow next = write(input.next());
      if (next != null) {
        return next;
      }
    }
    return null;
  }

  @Override
  public long read() {
    return read;
  }

  /**
   * The row's JSON, or null if it is not to be in the feed. One on which the condition fails is
   * treated as not meeting it.
   */
  @Nullable UTF8String chosen(
      UTF8String key, @Nullable InternalRow row, boolean inFeed, int commit) {
    try {
      return row != null && text.isChosen(row) ? text.write(row, afterBuffer) : null;
    } catch (BadRecord e) {
      bury(e, key, text.evidence(requireNonNull(row)), commit);
      // It counts once as a dead letter, and once as the delete of the row that it replaces.
      read += inFeed ? 1 : 0;
      return null;
    }
  }

  /** A record from the JSON of a row before and after, of which only Debezium shows the first. */
  @Nullable InternalRow record(
      UTF8String key, @Nullable UTF8String before, @Nullable UTF8String after, int commit) {
    UTF8String spelled = after;
    if (setup.feed().debezium()) {
      boolean snapshot = setup.origins().get(commit).snapshot();
      char op = after == null ? 'd' : snapshot ? 'r' : before == null ? 'c' : 'u';
      spelled = envelope(op, op == 'r' ? null : before, after, commit);
      if (!fits(key, spelled)) {
        // The size of the earlier row must not keep a delete or a later row out of the feed.
        spelled = envelope(op, null, after, commit);
      }
    } else if (after == null && setup.console()) {
      JsonWriter.writeString(key, value.clear().add("{\"_op\":\"delete\",\"_key\":"));
      spelled = value.add('}').view();
    }
    if (spelled != null && !fits(key, spelled)) {
      String cause =
          "its record has %d bytes, and the topic takes %d"
              .formatted(spelled.numBytes() + key.numBytes(), setup.largest());
      bury(new BadRecord(Reason.TOO_LARGE, cause), key, spelled.getBytes(), commit);
      return null;
    }
    record.update(0, key);
    record.update(1, spelled);
    return record;
  }

  private boolean fits(UTF8String key, UTF8String spelled) {
    return spelled.numBytes() + key.numBytes() <= setup.largest();
  }

  private UTF8String envelope(
      char op, @Nullable UTF8String before, @Nullable UTF8String after, int commit) {
    Origin origin = setup.origins().get(commit);
    value.clear().add("{\"op\":\"").add(op).add("\",\"before\":");
    addOrNull(before).add(",\"after\":");
    return addOrNull(after)
        .add(envelopeEnds.computeIfAbsent(commit, place -> origin.envelopeEnd()))
        .view();
  }

  private Bytes addOrNull(@Nullable UTF8String json) {
    return json == null ? value.add(NULL) : value.add(json);
  }

  private void bury(BadRecord cause, UTF8String key, byte[] payload, int commit) {
    byte[] kept =
        payload.length > Limits.RECORD_BYTES
            ? Arrays.copyOf(payload, DeadLetter.KEPT_OF_TOO_LARGE)
            : payload;
    letters.add(
        DeadLetter.of(
            cause,
            setup.origins().get(commit).label(),
            key.clone().getBytes(),
            kept,
            setup.settings()));
  }
}
