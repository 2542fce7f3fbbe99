package dev.lakehop.writer.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.ledger.Json;
import dev.lakehop.streaming.ledger.LedgerState;
import dev.lakehop.streaming.ledger.Notes;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The only way into a table. Files are staged; a note in the ledger decides that they count; then
 * they are renamed into place. A fenced copy cannot write the note, so its files never appear, and
 * whoever starts next finishes a publication that was decided. Each step can be repeated, and none
 * needs a lock or an atomic rename.
 */
public final class Publisher {
  static final String STAGING = "staging";

  private static final String NOTE = "publication";
  private static final String UNDER_WAY = "publishing";
  private static final String MANIFEST = "manifest";

  private record Decided(String name) {}

  private final TableFolder table;
  private final Claim claim;
  private final Notes notes;
  private final String ledger;
  private final long epoch;
  private long count;

  public Publisher(TableFolder table, Claim claim, LedgerState state) {
    this.table = table;
    this.claim = claim;
    notes = state.notes();
    ledger = state.epoch().orElseThrow().ledger();
    epoch = state.epoch().orElseThrow().epoch();
  }

  /** Whether the table lacks some of what the ledger has decided. */
  public static boolean isBehind(TableFolder table, Notes notes) {
    return staged(table, notes).isPresent() || !table.list(table.own(UNDER_WAY)).isEmpty();
  }

  private static Optional<String> staged(TableFolder table, Notes notes) {
    return notes
        .get(NOTE, Decided.class)
        .map(Decided::name)
        .filter(name -> table.exists(manifestOf(table, name)));
  }

  private static String manifestOf(TableFolder table, String name) {
    return table.own(STAGING + "/" + name + "/" + MANIFEST);
  }

  /** Finishes what earlier writers decided, and removes what they did not. */
  public void recover() {
    table.mkdirs(table.own(UNDER_WAY));
    staged(table, notes).ifPresent(this::resume);
    List<String> abandoned =
        table.list(table.own(STAGING)).stream().filter(this::isEarlier).toList();
    // Had the table been taken from this stage, some of them would be its successor's.
    claim.requireHeld();
    // A stage that the table was taken from has another ledger, and may be running. Each of its
    // manifests is either removed here, or is announced by then and so is found next.
    abandoned.forEach(name -> table.delete(manifestOf(table, name)));
    table.list(table.own(UNDER_WAY)).forEach(this::resume);
    abandoned.forEach(name -> table.delete(table.own(STAGING + "/" + name)));
  }

  /** This copy may itself have been replaced by now, and must spare its successor's files. */
  private boolean isEarlier(String publication) {
    String[] parts = publication.split("\\.", -1);
    return !parts[0].equals(ledger) || Long.parseLong(parts[1]) < epoch;
  }

  private void resume(String name) {
    try {
      announce(name);
      Publication.Manifest manifest =
          Json.read(table.read(underWay(name)), Publication.Manifest.class);
      Formats.require(manifest.format(), Publication.FORMAT);
      carryOut(name, manifest);
    } catch (UncheckedIOException | LakehopException e) {
      // The copy that decided it may still be alive, and have finished first.
      if (table.exists(manifestOf(table, name)) || table.exists(underWay(name))) {
        throw e;
      }
    }
  }

  public Publication begin() {
    return new Publication(table, ledger + "." + epoch + "." + count++);
  }

  /** Writes the note, which decides the matter once the ledger has stored it. */
  public void propose(Publication publication) {
    table.write(
        manifestOf(table, publication.name()), Json.write(publication.manifest()).getBytes(UTF_8));
    // In this order, whoever takes the table over later sees the manifest.
    claim.requireHeld();
    notes.put(NOTE, new Decided(publication.name()));
  }

  /** Moves the files of a publication whose note is stored. */
  public void complete(Publication publication) {
    announced(publication).run();
  }

  /** Decides and completes a publication that belongs to no batch. */
  public void publish(Publication publication) {
    decide(publication).run();
  }

  /** Decides a publication that belongs to no batch, and gives its moves to run on any thread. */
  public Runnable decide(Publication publication) {
    propose(publication);
    notes.save();
    return announced(publication);
  }

  private Runnable announced(Publication publication) {
    try {
      announce(publication.name());
    } catch (UncheckedIOException | LakehopException e) {
      claim.requireHeld();
      throw e;
    }
    return () -> carryOut(publication.name(), publication.manifest());
  }

  /** From here on the table itself knows of the decision, should the ledger be lost. */
  private void announce(String name) {
    table.move(manifestOf(table, name), underWay(name));
  }

  private void carryOut(String name, Publication.Manifest manifest) {
    Stream.concat(manifest.files().stream(), manifest.records().stream())
        .map(move -> move.to().substring(0, move.to().lastIndexOf('/') + 1))
        .distinct()
        .forEach(table::mkdirs);
    manifest.files().parallelStream().forEach(move -> table.move(move.from(), move.to()));
    manifest.records().forEach(move -> table.move(move.from(), move.to()));
    // Data files go in any order, but a timeline must lose its oldest commits first.
    manifest.obsolete().stream()
        .collect(Collectors.groupingBy(path -> path.split("/", 2)[0]))
        .values()
        .parallelStream()
        .forEach(paths -> paths.forEach(table::delete));
    table.delete(underWay(name));
    table.delete(table.own(STAGING + "/" + name));
  }

  private String underWay(String name) {
    return table.own(UNDER_WAY + "/" + name);
  }
}
