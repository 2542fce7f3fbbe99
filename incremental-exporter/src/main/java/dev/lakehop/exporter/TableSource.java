package dev.lakehop.exporter;

import dev.lakehop.lake.read.HudiTable;
import dev.lakehop.lake.timeline.HistoryGone;
import dev.lakehop.pipeline.Export;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.ledger.Span;
import dev.lakehop.streaming.stage.Reading;
import dev.lakehop.streaming.stage.Source;
import dev.lakehop.streaming.stage.StageContext;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** A table's changes as the input of a stage: rows of a key and a value, ready to send. */
final class TableSource implements Source<Range> {
  private static final long ROWS_OF_A_BATCH = 16_000_000;
  private static final long ROWS_OF_A_PRINTED_BATCH = 200_000;

  private final Export stage;
  private final StageContext context;
  private final Position.Settings settings;
  private final Watch watch;
  private final Course course;
  private final Cuts cuts;

  private @Nullable StepReader current;
  private volatile long backlog;

  TableSource(Export stage, StageContext context, Position.Settings settings) {
    this.stage = stage;
    this.context = context;
    this.settings = settings;
    long limit =
        stage
            .settings()
            .maxRowsPerBatch()
            .orElse(stage.outputTopic().isPresent() ? ROWS_OF_A_BATCH : ROWS_OF_A_PRINTED_BATCH);
    watch = new Watch(stage, context);
    course = new Course(stage, context, settings, limit);
    cuts = new Cuts(context.spark(), limit);

    try {
      course.open(watch.table());
    } catch (RuntimeException e) {
      throw explained(e);
    }
  }

  @Override
  public Class<Range> rangeType() {
    return Range.class;
  }

  @Override
  public Optional<Range> next() {
    try {
      return watch.hasNews()
          ? watch.feed().flatMap(feed -> next(watch.table().orElseThrow(), feed))
          : Optional.empty();
    } catch (RuntimeException e) {
      throw explained(e);
    }
  }

  private Optional<Range> next(HudiTable table, Feed feed) {
    for (Optional<Step> step = course.next(table, feed);
        step.isPresent();
        step = course.next(table, feed)) {
      Position position = position();
      backlog = Backlog.of(table, position);
      Range previous = position.unfinished();
      Optional<Range> range = cuts.next(step.get(), reader(step.get()).lots(), previous);
      if (range.isPresent()) {
        return range;
      }
      course.pass(step.get());
    }
    backlog = 0;
    // A stage that is to start at a time still to come has no position, and must look again.
    Position.in(context.notes()).ifPresent(position -> watch.caughtUp());
    return Optional.empty();
  }

  private StepReader reader(Step step) {
    if (current == null || !current.step().equals(step)) {
      HudiTable table =
          watch.table().orElseThrow(() -> new HistoryGone("the table has been deleted"));
      current =
          new StepReader(
              context,
              table,
              watch.feed().orElseThrow(() -> new HistoryGone("the table has been made anew")),
              step);
    }
    return current;
  }

  @Override
  public Range empty() {
    return Range.NONE;
  }

  @Override
  public JavaRDD<InternalRow> read(Range range, Reading reading) {
    Step step = range.step();
    if (step == null || isOutdated()) {
      return reading.pieces(List.of(), new Records.None(settings.rows()));
    }
    try {
      StepReader reader = reader(step);
      return reader.read(
          range,
          reading,
          new FeedWriter.Setup(
              reader.feed(),
              reader.origins(),
              stage.outputTopic().isEmpty(),
              reading.batch().recordLimit(),
              settings.rows()));
    } catch (Exception e) {
      throw explained(e);
    }
  }

  /** A batch that was planned under other settings is given up, and its step is taken anew. */
  private boolean isOutdated() {
    return !position().settings().equals(settings);
  }

  @Override
  public boolean sharesShuffleWithNext(Range range) {
    return range.leavesParts();
  }

  @Override
  public List<Span> finish(Range range, List<String> reports) {
    Step step = range.step();
    if (step == null || isOutdated()) {
      return List.of();
    }
    Position before = position();
    if (range.ends()) {

      try {
        backlog = watch.table().map(table -> Backlog.of(table, before.after(step))).orElse(0L);
      } catch (RuntimeException e) {
        throw explained(e);
      }
      course.pass(step);
      current = null;
    } else {
      before.within(range).store(context.notes());
    }
    // Commits that were passed over since the last batch, as they changed nothing, count with this
    // one.
    long lastEnd =
        context.ledger().history().stream()
            .flatMap(done -> done.input().stream())
            .reduce((earlier, later) -> later)
            .map(Span::to)
            .orElse(before.commits());
    return List.of(Span.read("commits", Math.min(lastEnd, before.commits()), position().commits()));
  }

  @Override
  public long backlog() {
    return backlog;
  }

  private Position position() {
    return Position.in(context.notes()).orElseThrow();
  }

  /** The cleaner may take a file at any moment, and someone may delete the table. */
  RuntimeException explained(Exception failure) {
    if (watch.table().isPresent() && HudiTable.find(stage.table(), context.hadoop()).isEmpty()) {
      return stopped("there is no table at " + stage.table() + " any more");
    }
    if (failure instanceof HistoryGone) {
      return stopped(failure.getMessage());
    }
    return HistoryGone.explains(failure)
        ? stopped(ExceptionUtils.getRootCause(failure).getMessage())
        : ExceptionUtils.<RuntimeException>rethrow(failure);
  }

  /** Says which commits the feed will lack, and the way on. */
  private LakehopException stopped(@Nullable String cause) {
    return new LakehopException(
        "%s cannot be exported: %s. To bring the feed level with the table as it is now, use: lakehop reset %s"
            .formatted(
                Backlog.describe(watch.table(), Position.in(context.notes())),
                cause,
                stage.name()));
  }
}
