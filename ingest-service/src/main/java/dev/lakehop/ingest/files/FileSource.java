package dev.lakehop.ingest.files;

import dev.lakehop.ingest.tree.Watch;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.streaming.format.Rules;
import dev.lakehop.streaming.kafka.Pause;
import dev.lakehop.streaming.ledger.Json;
import dev.lakehop.streaming.ledger.Span;
import dev.lakehop.streaming.stage.Batch;
import dev.lakehop.streaming.stage.Reading;
import dev.lakehop.streaming.stage.Source;
import dev.lakehop.streaming.stage.StageContext;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import picocli.CommandLine;

/** The files of a folder, each followed as it grows. */
public final class FileSource implements Source<FileRange> {
  private static final String TOTAL = "files-read";
  private static final Duration BETWEEN_LISTINGS = Duration.ofSeconds(1);
  private static final Duration TIME_TO_SAVE = Duration.ofSeconds(1);

  /** How much of all files has been read, which numbers the spans that the audit sees. */
  record Total(long length) {}

  private final Rules rules;
  private final StageContext context;
  private final Inbox inbox;
  private final Planner planner;
  private final Optional<Watch> watch;
  private final ProgressBar progress;
  private final Set<String> remarks = new HashSet<>();
  private boolean listed;
  private long nextListing;
  private volatile long backlog;

  public FileSource(Ingest.Folder folder, Rules rules, StageContext context) {
    this.rules = rules;
    this.context = context;
    inbox = new Inbox(folder, rules, context);
    planner = new Planner(inbox, rules, context);
    watch =
        context.draining() ? Optional.empty() : Watch.over(inbox.tree, context.controls()::wake);
    progress =
        new ProgressBar(
            context.stage().name(),
            context.around().err(),
            context.draining()
                && CommandLine.Help.Ansi.AUTO.enabled()
                && context.stage().outputTopic().isPresent());
  }

  /** Refuses a glob that cannot be read. */
  public static void check(Ingest stage, Ingest.Folder folder) {
    try {
      var _ = folder.glob().map(Inbox::glob);
    } catch (RuntimeException e) {
      // Hadoop's class for this is hidden in its shaded jar.
      throw stage.mistake("from.glob", "the glob has a bracket or a backslash that is not closed");
    }
  }

  @Override
  public Class<FileRange> rangeType() {
    return FileRange.class;
  }

  @Override
  public Optional<FileRange> next() {
    try {
      refresh();
      Optional<FileRange> range = plan();
      if (!inbox.closeSearch().isEmpty()) {
        // The file may just have been renamed, or an editor may be in the middle of saving it.
        Pause.of(context.draining() ? Duration.ZERO : TIME_TO_SAVE);
        list();
        range = plan();
        List<Known> lost = inbox.closeSearch();
        if (!lost.isEmpty()) {
          throw LostFiles.stop(lost, inbox.tree, context.stage().name());
        }
      }
      backlog = inbox.catalog.backlog();
      progress.show(backlog);
      return range;
    } catch (IOException e) {
      throw inbox.unreadable(e);
    }
  }

  private Optional<FileRange> plan() throws IOException {
    Optional<FileRange> range = planner.next();
    inbox.lookAhead();
    return range;
  }

  private void refresh() throws IOException {
    boolean due =
        System.nanoTime() - nextListing >= 0 || watch.filter(Watch::lostTrack).isPresent();
    if (!listed || (due && !context.draining())) {
      list();
    } else if (watch.isPresent()) {
      for (String path : watch.get().changes()) {
        inbox.catalog.look(path);
      }
    }
  }

  /** However many files there are, listing them takes only a small share of the time. */
  private void list() throws IOException {
    long start = System.nanoTime();
    inbox.see(watch.isPresent() ? watch.get().list() : inbox.tree.list());
    long rest = (System.nanoTime() - start) * (watch.isPresent() ? 100 : 10);
    nextListing = System.nanoTime() + Math.max(BETWEEN_LISTINGS.toNanos(), rest);
    listed = true;
  }

  @Override
  public FileRange empty() {
    return new FileRange(List.of(), 0);
  }

  @Override
  public JavaRDD<InternalRow> read(FileRange range, Reading reading) {
    Batch batch = reading.batch();
    Locator locator = new Locator(inbox.tree, rules, context.stage().name());
    if (context.ledger().openPlanHasOutput()) {
      LostFiles.requireSame(range, locator, context);
    }
    List<String> faults =
        batch.plan().replayTo() > batch.plan().replayFrom()
            ? inbox
                .catalog
                .present()
                .flatMap(file -> Stream.ofNullable(file.refusal()).map(r -> r.fault(file.id())))
                .toList()
            : List.of();
    return reading.pieces(
        range.pieces().stream().map(FilePieces.Piece::new).toList(),
        new FilePieces(
            locator,
            batch,
            range.mostRecords(),
            Set.copyOf(LostFiles.givenUp(context.notes())),
            Set.copyOf(faults)));
  }

  @Override
  public List<Span> finish(FileRange range, List<String> reports) {
    Map<Long, Known> files = new LinkedHashMap<>();
    long passed = 0;
    for (int piece = 0; piece < reports.size(); piece++) {
      Iterator<Slice> slices = range.pieces().get(piece).iterator();
      for (SliceReport report : Json.read(reports.get(piece), SliceReport.All.class).slices()) {
        Known planned = slices.next().file();
        files.put(planned.id(), files.getOrDefault(planned.id(), planned).after(report));
        passed += report.passed().length();
        if (!report.remark().isEmpty() && remarks.add(report.remark())) {
          inbox.sayOnce(inbox.tree.shown(planned.seen().path()) + ": " + report.remark());
        }
      }
    }
    List<Long> givenUp = LostFiles.givenUp(context.notes());
    long now = System.currentTimeMillis();
    for (Known file : files.values()) {
      if (givenUp.contains(file.id())) {
        inbox.catalog.drop(file.seen().path());
      }
      inbox.catalog.store(givenUp.contains(file.id()) ? file.missedAt(now) : file);
    }
    LostFiles.batchEnded(context.notes());
    backlog = inbox.catalog.backlog();
    long before = context.notes().get(TOTAL, Total.class).map(Total::length).orElse(0L);
    context.notes().put(TOTAL, new Total(before + passed));
    return List.of(Span.read("files", before, before + passed));
  }

  @Override
  public long backlog() {
    return backlog;
  }

  @Override
  public void close() {
    watch.ifPresent(Watch::close);
    progress.clear();
  }
}
