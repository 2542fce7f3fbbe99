package dev.lakehop.streaming.page;

import static java.util.Objects.requireNonNull;

import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.Write;
import dev.lakehop.streaming.ledger.Counts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The pipeline as a drawing: each stage a card, to the right of those that feed it. */
final class Graph {
  private static final int WIDTH = 220;
  private static final int HEIGHT = 138;
  private static final int GAP = 64;
  private static final int LONGEST_LABEL = 30;

  private record Place(int column, int row) {
    int x() {
      return column * (WIDTH + GAP) + 1;
    }

    int y() {
      return row * (HEIGHT + 20) + 1;
    }
  }

  private final Pipeline pipeline;
  private final Map<Stage, Place> places = new HashMap<>();

  Graph(Pipeline pipeline) {
    this.pipeline = pipeline;
    for (Stage stage : pipeline.inFlowOrder()) {
      List<Place> before = pipeline.upstreamOf(stage).stream().map(this::place).toList();
      int column = before.stream().mapToInt(place -> place.column() + 1).max().orElse(0);
      int row = before.stream().mapToInt(Place::row).min().orElse(0);
      while (places.containsValue(new Place(column, row))) {
        row++;
      }
      places.put(stage, new Place(column, row));
    }
  }

  private Place place(Stage stage) {
    return requireNonNull(places.get(stage));
  }

  Html draw(List<Activity> stages) {
    int width = places.values().stream().mapToInt(Place::x).max().orElse(0) + WIDTH + 1;
    int height = places.values().stream().mapToInt(Place::y).max().orElse(0) + HEIGHT + 1;
    Stream<Html> edges =
        pipeline.stages().stream()
            .flatMap(
                to -> pipeline.upstreamOf(to).stream().map(from -> edge(place(from), place(to))));
    return Html.of(
        "<svg width='%s' height='%s' role='img' aria-label='The stages of the pipeline'>%s%s</svg>",
        width, height, Html.join(edges), Html.join(stages.stream().map(this::card)));
  }

  private static Html edge(Place from, Place to) {
    int left = from.x() + WIDTH;
    int start = from.y() + HEIGHT / 2;
    int end = to.y() + HEIGHT / 2;
    int middle = (left + to.x()) / 2;
    return Html.of(
        "<path class='edge' d='M%s %s C%s %s %s %s %s %s m-7 -5 l7 5 l-7 5'/>",
        left, start, middle, start, middle, end, to.x(), end);
  }

  private Html card(Activity activity) {
    Stage stage = activity.stage();
    Counts total = activity.total();
    return Html.of(
        """
        <g transform='translate(%s %s)'><rect class='card' width='%s' height='%s' rx='8'/>
        <text x='12' y='24'><tspan class='name'>%s</tspan><tspan class='dim' dx='8'>%s</tspan></text>
        <text class='dim' x='12' y='43'>to %s</text>
        <text x='12' y='66'>%s rows/s, %s</text>
        <text x='12' y='85'>%s read<tspan class='bad'>%s</tspan></text>%s</g>""",
        place(stage).x(),
        place(stage).y(),
        WIDTH,
        HEIGHT,
        shortened(stage.name()),
        stage.kind(),
        shortened(
            stage instanceof Write write
                ? "table " + write.to().path().lastSegment()
                : stage.outputTopic().map(t -> "topic " + t).orElse("its sink")),
        StatusPage.number(activity.rowsPerSecond()),
        activity.lag().isPresent()
            ? "lag " + StatusPage.number(activity.lag().getAsLong())
            : "runs elsewhere",
        StatusPage.number(total.read()),
        total.deadLetters() == 0
            ? ""
            : ", " + StatusPage.number(total.deadLetters()) + " set aside",
        history(activity.bars()));
  }

  private static Html history(long[] bars) {
    long highest = Math.max(1, LongStream.of(bars).max().orElse(0));
    return Html.join(
        IntStream.range(0, bars.length)
            .mapToObj(
                i -> {
                  long height = 1 + 30 * bars[i] / highest;
                  return Html.of(
                      "<rect class='bar' x='%s' y='%s' width='5' height='%s'/>",
                      12 + i * 6.6, HEIGHT - 10 - height, height);
                }));
  }

  private static String shortened(String label) {
    return StringUtils.abbreviate(label, LONGEST_LABEL);
  }
}
