package dev.lakehop.streaming.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.Write;
import dev.lakehop.streaming.deadletter.DeadLetterLog;
import dev.lakehop.streaming.ledger.LedgerState;
import dev.lakehop.streaming.ledger.StageId;
import dev.lakehop.streaming.stage.RunningStage;
import dev.lakehop.streaming.stage.Surroundings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The page at {@code /}: read-only, with no script and nothing fetched from elsewhere. */
public final class StatusPage {
  private static final int RECENT = 8;
  private static final int LONGEST_TEXT = 200;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

  private final Surroundings around;
  private final List<RunningStage> hosted;

  public StatusPage(Surroundings around, List<RunningStage> hosted) {
    this.around = around;
    this.hosted = hosted;
  }

  /** With {@code showRecords} off, the page holds nothing from any record. */
  public String render(boolean showRecords) {
    Pipeline pipeline = around.pipeline();
    List<Activity> stages = pipeline.inFlowOrder().stream().map(this::activity).toList();
    try (InputStream template = StatusPage.class.getResourceAsStream("status.html")) {
      return Html.of(
              new String(template.readAllBytes(), UTF_8),
              pipeline.name(),
              time(System.currentTimeMillis()) + " " + pipeline.timezone(),
              new Graph(pipeline).draw(stages),
              rowsOrNone(letters(showRecords)),
              rowsOrNone(commits(stages)))
          .markup();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Activity activity(Stage stage) {
    Optional<RunningStage> here =
        hosted.stream().filter(running -> running.stage().equals(stage)).findFirst();
    Optional<RunningStage.View> view = here.flatMap(RunningStage::view);
    StageId id = StageId.of(around.pipeline(), stage);
    LedgerState ledger =
        view.map(RunningStage.View::ledger)
            .orElseGet(() -> LedgerState.read(around.kafka(), around.topics(), id));
    return new Activity(
        stage,
        here.map(StatusPage::stateHere).orElse(Activity.State.NOT_RUN_HERE),
        ledger.history(),
        view.stream().mapToLong(v -> v.source().backlog()).findFirst(),
        Instant.now());
  }

  private static Activity.State stateHere(RunningStage stage) {
    if (stage.ended().isDone()) {
      return Activity.State.STOPPED;
    }
    return stage.ready().isDone() ? Activity.State.RUNNING : Activity.State.STARTING;
  }

  private String time(long millis) {
    return TIME.format(Instant.ofEpochMilli(millis).atZone(around.pipeline().timezone()));
  }

  private List<Html> commits(List<Activity> stages) {
    return stages.stream()
        .filter(activity -> activity.stage() instanceof Write)
        .flatMap(activity ->
            activity.batches().stream().map(batch -> Map.entry(batch, (Write) activity.stage())))
        .sorted(Comparator.comparingLong(commit -> -commit.getKey().millis()))
        .limit(RECENT)
        .map(commit ->
            Html.of(
                "<tr><td>%s<td>%s<td class='n'>%s<td class='n'>%s",
                time(commit.getKey().millis()),
                commit.getValue().to().path().lastSegment(),
                Html.number(commit.getKey().counts().read()),
                Html.number(commit.getKey().counts().written())))
        .toList();
  }

  private List<Html> letters(boolean showRecords) {
    Deque<Html> rows = new ArrayDeque<>();
    new DeadLetterLog(around.pipeline(), around.kafka(), around.topics())
        .forEachRecent(
            RECENT * 4,
            (stage, letter) -> {
              byte[] value = Objects.requireNonNullElse(letter.value(), new byte[0]);
              Html cause =
                  showRecords
                      ? Html.of(
                          "%s<br><code>%s</code>",
                          letter.message(),
                          new String(value, 0, Math.min(value.length, LONGEST_TEXT), UTF_8))
                      : Html.of("<span class='dim'>not shown to other machines</span>");
              String origin = letter.origin().replace(around.pipeline().folder() + "/", "");
              rows.addFirst(
                  Html.of(
                      "<tr><td>%s<td class='bad'>%s<td class='text'>%s<td class='text'>%s",
                      stage, letter.reason().label(), origin, cause));
            });
    return rows.stream().limit(RECENT).toList();
  }

  private static Html rowsOrNone(List<Html> rows) {
    return rows.isEmpty()
        ? Html.of("<tr><td class='dim' colspan='4'>None.")
        : Html.join(rows.stream());
  }
}
