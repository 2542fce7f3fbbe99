package dev.lakehop.streaming.page;

import static java.util.Objects.requireNonNull;

import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Stage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The pipeline as a drawing: each stage a card, to the right of those that feed it. */
final class Graph {
  private static final int WIDTH = 272;
  private static final int HEIGHT = 164;
  private static final int GAP = 56;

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
        "<svg width='%s' height='%s' aria-label='The stages of the pipeline'>%s%s</svg>",
        width, height, Html.join(edges), Html.join(stages.stream().map(this::card)));
  }

  private static Html edge(Place from, Place to) {
    int left = from.x() + WIDTH;
    int start = from.y() + HEIGHT / 2;
    int end = to.y() + HEIGHT / 2;
    int middle = (left + to.x() - 10) / 2;
    return Html.of(
        "<path class='edge' d='M%s %s C%s %s %s %s %s %s h9 m-7 -5 l7 5 l-7 5'/>",
        left, start, middle, start, middle, end, to.x() - 10, end);
  }

  private Html card(Activity activity) {
    Place place = place(activity.stage());
    return Html.of(
        "<foreignObject x='%s' y='%s' width='%s' height='%s'>%s</foreignObject>",
        place.x(), place.y(), WIDTH, HEIGHT, new Card(activity).draw());
  }
}
