package dev.lakehop.ingest.files;

import dev.lakehop.ingest.tree.FileTree;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.ledger.Notes;
import dev.lakehop.streaming.stage.Reset;
import dev.lakehop.streaming.stage.StageContext;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What to say and do when files go away before they have been read. */
final class LostFiles {
  private static final String NOTE = "given-up";

  /** The files of the open batch that it is to finish without. */
  record GivenUp(List<Long> files) {}

  private LostFiles() {}

  static String describe(List<Known> files, FileTree tree) {
    Known first = files.get(0);
    return "%s was removed or replaced with about %d bytes unread%s"
        .formatted(
            tree.shown(first.seen().path()),
            first.seen().size() - first.doneBytes(),
            files.size() > 1 ? ", and so were " + (files.size() - 1) + " more files" : "");
  }

  static LakehopException stop(List<Known> files, FileTree tree, String stage) {
    return new LakehopException(
        "%s. Put it back, or go on without it: lakehop reset %s --accept-loss"
            .formatted(describe(files, tree), stage));
  }

  static List<Long> givenUp(Notes notes) {
    return notes.get(NOTE, GivenUp.class).map(GivenUp::files).orElse(List.of());
  }

  static void batchEnded(Notes notes) {
    notes.remove(NOTE);
  }

  static Reset unread(Catalog catalog, FileTree tree) {
    List<Known> lost = catalog.departed.sought().stream().filter(Known::hasUnread).toList();
    if (lost.isEmpty()) {
      return Reset.needless();
    }
    long now = System.currentTimeMillis();
    return new Reset(
        "It will go on with the other files.",
        Optional.of(describe(lost, tree)),
        false,
        () -> lost.forEach(file -> catalog.store(file.missedAt(now))));
  }

  private static List<Known> missingFrom(FileRange range, Locator locator, StageContext context) {
    List<Long> givenUp = givenUp(context.notes());
    boolean partlySent = context.ledger().openPlanHasOutput();
    return range
        .slices()
        .filter(Slice::leads)
        .filter(slice -> !givenUp.contains(slice.file().id()) && !locator.finds(slice, partlySent))
        .map(Slice::file)
        .toList();
  }

  /** A batch that is done again sends nothing twice, so it would pass over an edit unseen. */
  static void requireSame(FileRange range, Locator locator, StageContext context) {
    List<Known> lost = missingFrom(range, locator, context);
    if (!lost.isEmpty()) {
      throw new LakehopException(
          ("%s. Put it back as it was, with its time of %s, or go on without it: lakehop reset %s"
                  + " --accept-loss")
              .formatted(
                  describe(lost, locator.tree()),
                  Instant.EPOCH.plus(lost.get(0).seen().modified(), ChronoUnit.MICROS),
                  context.stage().name()));
    }
  }

  /** The batch stays open, as part of its output may be committed and must not be sent again. */
  static Reset inOpenBatch(FileRange range, Locator locator, StageContext context) {
    List<Long> earlier = givenUp(context.notes());
    List<Known> lost = missingFrom(range, locator, context);
    if (lost.isEmpty()) {
      return Reset.needless();
    }
    GivenUp all =
        new GivenUp(Stream.concat(earlier.stream(), lost.stream().map(Known::id)).toList());
    return new Reset(
        "It will finish its open batch with the other files.",
        Optional.of(describe(lost, locator.tree())),
        false,
        () -> context.notes().put(NOTE, all));
  }
}
