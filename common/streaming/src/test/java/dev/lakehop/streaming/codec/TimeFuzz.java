package dev.lakehop.streaming.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A target of {@code fuzz/run}: a time is refused, or is what {@code java.time} reads. */
public final class TimeFuzz {
  private static final ZoneId ZONE = ZoneId.of("America/New_York");
  private static final TimeFormats PLAIN = TimeFormats.in(ZONE);
  private static final List<TimeParser> PARSERS =
      List.of(
          new TimeParser(Kind.DATE, PLAIN),
          new TimeParser(Kind.TIMESTAMP_NTZ, PLAIN),
          new TimeParser(Kind.TIMESTAMP, new TimeFormats(ZONE, "dd/MM/yy", null)));
  private static final TimeParser TIMESTAMPS = new TimeParser(Kind.TIMESTAMP, PLAIN);

  private TimeFuzz() {}

  public static void fuzzerTestOneInput(byte[] text) {
    PARSERS.forEach(parser -> read(parser, text));
    OptionalLong micros = read(TIMESTAMPS, text);
    if (micros.isEmpty()) {
      return;
    }
    Instant ours = Instant.EPOCH.plus(micros.getAsLong(), ChronoUnit.MICROS);
    Optional<Instant> theirs = inIso(new String(text, UTF_8));
    if (theirs.isPresent() ? !theirs.get().equals(ours) : TIMESTAMPS.standard) {
      throw new AssertionError("we read " + ours + ", and java.time " + theirs);
    }
    byte[] written = new TimeWriter().timestamp(micros.getAsLong(), new Bytes(32)).add('Z').copy();
    if (!read(TIMESTAMPS, written).equals(micros)) {
      throw new AssertionError(ours + " is not read back");
    }
  }

  private static OptionalLong read(TimeParser parser, byte[] text) {
    try {
      return OptionalLong.of(parser.parse(text, 0, text.length));
    } catch (IllegalArgumentException refusal) {
      return OptionalLong.empty();
    }
  }

  private static Optional<Instant> inIso(String text) {
    try {
      return Optional.of(OffsetDateTime.parse(text).toInstant().truncatedTo(ChronoUnit.MICROS));
    } catch (DateTimeException notIso) {
      return Optional.empty();
    }
  }
}
