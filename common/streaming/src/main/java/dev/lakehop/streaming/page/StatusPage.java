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
import java.time.temporal.ChronoUnit;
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
              new Graph(pipeline).draw(stages),
              rowsOrNone(commits(stages)),
              rowsOrNone(letters(showRecords)))
          .markup();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Activity activity(Stage stage) {
    Optional<RunningStage.View> view =
        hosted.stream()
            .filter(running -> running.stage().equals(stage))
            .flatMap(running -> running.view().stream())
            .findFirst();
    LedgerState ledger =
        view.map(RunningStage.View::ledger)
            .orElseGet(
                () ->
                    LedgerState.read(
                        around.kafka(), around.topics(), StageId.of(around.pipeline(), stage)));
    return new Activity(
        stage,
        ledger.history(),
        view.stream().mapToLong(v -> v.source().backlog()).findFirst(),
        System.currentTimeMillis());
  }

  private static List<Html> commits(List<Activity> stages) {
    return stages.stream()
        .filter(activity -> activity.stage() instanceof Write)
        .flatMap(
            activity ->
                activity.batches().stream()
                    .map(batch -> Map.entry(batch, (Write) activity.stage())))
        .sorted(Comparator.comparingLong(commit -> -commit.getKey().millis()))
        .limit(RECENT)
        .map(
            commit ->
                Html.of(
                    "<tr><td>%s<td>%s<td class='n'>%s<td class='n'>%s",
                    Instant.ofEpochMilli(commit.getKey().millis()).truncatedTo(ChronoUnit.SECONDS),
                    commit.getValue().to().path().lastSegment(),
                    number(commit.getKey().counts().read()),
                    number(commit.getKey().counts().written())))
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
                      "<tr><td>%s<td class='bad'>%s<td>%s<td>%s",
                      stage, letter.reason().label(), origin, cause));
            });
    return rows.stream().limit(RECENT).toList();
  }

  private static Html rowsOrNone(List<Html> rows) {
    return rows.isEmpty()
        ? Html.of("<tr><td class='dim' colspan='4'>None.")
        : Html.join(rows.stream());
  }

  static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }
}
