package dev.lakehop.exporter;

import static java.util.Objects.requireNonNullElseGet;

import dev.lakehop.lake.changes.Change;
import dev.lakehop.lake.changes.Detail;
import dev.lakehop.lake.changes.Share;
import dev.lakehop.lake.read.HudiTable;
import dev.lakehop.lake.read.RowReader;
import dev.lakehop.lake.read.Tasks;
import dev.lakehop.lake.timeline.Commit;
import dev.lakehop.streaming.stage.Reading;
import dev.lakehop.streaming.stage.StageContext;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.PartitionPruningRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/** One step, planned against the table, from which its batches are read. */
final class StepReader {
  private static final String WHOLE_FEED = "feed";

  private final StageContext context;
  private final Step step;
  private final Feed feed;
  private final RowReader rows;
  private final List<Share> shares;
  private final List<Origin> origins;
  private @Nullable Shuffle<?> shuffle;

  /**
   * Finds the files, and reads none yet.
   *
   * @throws HistoryGone if the table no longer has what the step needs
   */
  StepReader(StageContext context, HudiTable table, Feed feed, Step step) {
    this.context = context;
    this.step = step;
    this.feed =
        step.kind() == Step.Kind.LEVEL_SINCE
            ? feed.withCommitTime(table.layout().orElseThrow())
            : feed;
    if (step.kind() == Step.Kind.CHANGES) {
      List<Commit> commits = step.commits().stream().map(table.timeline()::commit).toList();
      shares = feed.plan(table).changes(step.from(), commits, feed.detail());
      origins =
          commits.stream().map(c -> Origin.of(table, c.instant(), c.completed(), false)).toList();
    } else {
      // A table that has been made anew holds none of the version's commits, and would seem empty.
      table.timeline().requireCommits(step.to());
      shares = feed.plan(table).snapshot(step.to());
      origins = List.of(Origin.of(table, step.to().newest(), step.completed(), true));
    }
    rows = this.feed.reader(context.spark(), table);
  }

  Step step() {
    return step;
  }

  Feed feed() {
    return feed;
  }

  List<Origin> origins() {
    return origins;
  }

  List<Cuts.Lot> lots() {
    if (step.kind().compares()) {
      long inFeed = step.feedEnds().stream().mapToLong(Long::longValue).sum();
      long inTable = shares.stream().mapToLong(Share::rows).sum();
      // Offsets count records that are long gone, so they are believed only so far.
      return List.of(
          new Cuts.Lot(
              WHOLE_FEED, Math.max(inTable, Math.min(inFeed, 4 * inTable + 10_000_000)), true));
    }
    return shares.stream()
        .map(share -> new Cuts.Lot(share.name(), share.rows(), share.needsShuffle()))
        .toList();
  }

  /** The batch's records, as rows of a key and a value. */
  JavaRDD<InternalRow> read(Range range, Reading reading, FeedWriter.Setup setup) {
    List<Share> chosen =
        shares.stream()
            .filter(share ->
                share.name().compareTo(range.first()) >= 0
                    && share.name().compareTo(range.last()) <= 0)
            .toList();
    if (range.parts() == 0) {
      return reading.partitions(
          Share.read(
              context.spark(),
              rows,
              chosen,
              requireNonNullElseGet(
                  range.places(), () -> Tasks.inTurn(chosen.size(), range.tasks()))),
          new Records<>(setup, ChangeWriter::new));
    }
    if (shuffle == null || range.fromPart() == 0) {
      shuffle =
          step.kind().compares()
              ? new Shuffle<>(comparisons(range.parts()), LevelWriter.of(step))
              : new Shuffle<>(
                  chosen.get(0).shuffled(context.spark(), rows, feed.detail(), range.parts()),
                  ChangeWriter::new);
    }
    return shuffle.read(range, reading, setup);
  }

  JavaRDD<Comparison> comparisons(int parts) {
    JavaRDD<Change> snapshot = Share.readAll(context.spark(), rows, shares, Detail.OUTCOME);
    return Comparison.of(context, feed, snapshot, step.feedEnds(), parts);
  }

  /** Spark keeps a shuffle's files, so the table is read once for all the batches made of it. */
  private record Shuffle<T>(JavaRDD<T> all, Records.Writers<T> writers) {
    JavaRDD<InternalRow> read(Range range, Reading reading, FeedWriter.Setup setup) {
      int from = range.fromPart();
      int to = from + range.tasks();
      Function1<Object, Object> wanted =
          (Function1<Object, Object> & Serializable) part -> (int) part >= from && (int) part < to;
      JavaRDD<T> some = PartitionPruningRDD.create(all.rdd(), wanted).toJavaRDD();
      return reading.partitions(some, new Records<>(setup, writers));
    }
  }
}
