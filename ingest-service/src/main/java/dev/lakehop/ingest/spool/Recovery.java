package dev.lakehop.ingest.spool;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.ledger.Json;
import dev.lakehop.streaming.stage.Reset;
import dev.lakehop.streaming.stage.StageContext;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Holds a spool against the ledger, so that lost lines never pass unnoticed. */
public final class Recovery {
  private final StageContext context;
  private final Segments segments;
  private final Optional<Position> position;
  private final Optional<Head> head;

  public Recovery(StageContext context) {
    this.context = context;
    Path folder =
        context
            .folder()
            .local()
            .orElseThrow(() ->
                context
                    .stage()
                    .mistake(
                        "from",
                        "a socket needs a local disk for its spool, and \"state\" is a URI"));
    segments = new Segments(folder.resolve("spool"));
    position = context.notes().get(Position.NOTE, Position.class);
    try {
      head = Head.read(segments.folder());
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  Segments segments() {
    return segments;
  }

  LakehopException unusable(IOException cause) {
    return new LakehopException(
        "cannot use the spool in %s: %s. Make room on the disk or mend it, and start again"
            .formatted(segments.folder(), cause),
        cause);
  }

  static LakehopException lost(String what, String stage) {
    return new LakehopException(
        "%s. Restore the folder, or go on without what is lost: lakehop reset %s --accept-loss"
            .formatted(what, stage));
  }

  static String describe(List<Gap> gaps, Segments segments) {
    return "%d bytes of lines are missing or damaged in the spool %s"
        .formatted(gaps.stream().mapToLong(gap -> gap.to() - gap.from()).sum(), segments.folder());
  }

  private boolean isOurs() {
    return position.isPresent() && head.map(Head::id).equals(position.map(Position::spool));
  }

  /** Whether the ledger counts on a spool that is not there. */
  private boolean isMissing() {
    return !isOurs() && position.filter(known -> !known.emptied()).isPresent();
  }

  private String missing() {
    return "its spool %s is missing, or is another's, and may have held lines that were acknowledged"
        .formatted(segments.folder());
  }

  /** Opens the spool, and notes in the ledger that it is in use. */
  Spool open(long capacity) throws IOException {
    if (isMissing()) {
      throw lost(missing(), context.stage().name());
    }
    Position from = isOurs() ? position.orElseThrow() : adopted();
    Survey survey = new Survey(from);
    if (!survey.gaps.isEmpty()) {
      throw lost(describe(survey.gaps, segments), context.stage().name());
    }
    context.notes().put(Position.NOTE, from.at(from.offset()));
    return new Spool(
        segments, new Head(from.spool(), from.offset(), survey.end), capacity, context);
  }

  /** The start of a spool that the ledger does not know: a new one, or one that outlived it. */
  private Position adopted() throws IOException {
    long offset =
        head.isPresent()
            ? head.get().released()
            : segments.starts().stream().findFirst().orElse(0L);
    return new Position(head.map(Head::id).orElseGet(UUID::randomUUID), offset, false, List.of());
  }

  /** The bytes that wait in the spool, if it is on this machine. */
  public long lag() {
    long offset = isOurs() ? position.orElseThrow().offset() : head.map(Head::released).orElse(0L);
    return Math.max(0, head.map(Head::synced).orElse(0L) - offset);
  }

  /** Gives up what is lost, and keeps every line that is whole. */
  public Reset reset() {
    try {
      if (isMissing() && (head.isPresent() || segments.starts().isEmpty())) {
        Position old = position.orElseThrow();
        return new Reset(
            "It will go on with a new spool.",
            Optional.of(missing()),
            true,
            () ->
                context
                    .notes()
                    .put(Position.NOTE, new Position(old.spool(), old.offset(), true, List.of())));
      }
      Position from = isOurs() || isMissing() ? position.orElseThrow() : adopted();
      Survey survey = new Survey(from);
      if (survey.gaps.isEmpty() && !isMissing()) {
        return Reset.needless();
      }
      String loss =
          survey.gaps.isEmpty()
              ? "the head of the spool %s is damaged, so its last lines may be missing"
                  .formatted(segments.folder())
              : describe(survey.gaps, segments);
      return new Reset(
          "It will go on with the lines that are whole.",
          Optional.of(loss),
          false,
          () -> forgive(from, survey));
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private void forgive(Position from, Survey survey) {
    List<Gap> all = Stream.concat(from.forgiven().stream(), survey.gaps.stream()).toList();
    context.notes().put(Position.NOTE, new Position(from.spool(), from.offset(), false, all));
    try {
      Spool.create(segments, new Head(from.spool(), from.offset(), survey.end)).close();
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /** Where the spool ends, and what it lacks. Damage after the last sync is just a torn write. */
  private final class Survey {
    final List<Gap> gaps = new ArrayList<>();
    long end;
    private final Position from;

    Survey(Position from) throws IOException {
      this.from = from;
      long planned =
          context
              .ledger()
              .openPlan()
              .map(plan -> Json.read(plan.range(), SpoolSource.Range.class).end())
              .orElse(0L);
      long expected = Math.max(Math.max(from.offset(), planned), head.map(Head::synced).orElse(0L));
      end = expected;
      try (Scan scan = new Scan(segments, from.offset(), Long.MAX_VALUE)) {
        for (boolean more = true; more; ) {
          more = scan.next() != null;
          Gap gap = scan.gap();
          if (gap != null) {
            note(new Gap(gap.from(), Math.min(gap.to(), expected)));
            more &= gap.to() <= expected;
          }
          end = more ? Math.max(end, scan.offset()) : end;
        }
      }
    }

    private void note(Gap lost) {
      if (lost.from() < lost.to() && !lost.within(from.forgiven())) {
        gaps.add(lost);
      }
    }
  }
}
