package dev.lakehop.ingest.admission;

import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.format.Provenance;
import dev.lakehop.streaming.format.RecordReader;
import dev.lakehop.streaming.format.Rules;
import dev.lakehop.streaming.ledger.Json;
import dev.lakehop.streaming.stage.PieceReader;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Reads dead letters again, under today's settings. */
public final class Retrying implements PieceReader.Retry {
  private final Rules rules;
  private final int recordLimit;
  private final Predicate<String> stands;
  private String context = "";
  private @Nullable RecordReader reader;

  /** {@code stands} tells whether a {@link Provenance#fault} is still there. */
  public Retrying(Rules rules, int recordLimit, Predicate<String> stands) {
    this.recordLimit = recordLimit;
    this.rules = rules;
    this.stands = stands;
  }

  @Override
  public boolean isVoid(DeadLetter letter) {
    String fault =
        reader != null && letter.context().equals(context)
            ? null
            : Json.read(letter.context(), Provenance.class).fault();
    return fault != null && !stands.test(fault);
  }

  @Override
  public @Nullable InternalRow read(DeadLetter letter) {
    if (reader == null || !letter.context().equals(context)) {
      Provenance from = Json.read(letter.context(), Provenance.class);
      if (from.fault() != null) {
        throw new BadRecord(letter.reason(), letter.message());
      }
      reader = rules.reader(from);
      context = letter.context();
    }
    byte[] bytes = Objects.requireNonNullElse(letter.value(), new byte[0]);
    return Outlets.within(recordLimit, reader.read(bytes, 0, bytes.length));
  }
}
