package dev.lakehop.streaming.page;

import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.Write;
import dev.lakehop.streaming.ledger.Counts;
import java.util.stream.LongStream;
import org.apache.commons.io.FileUtils;

/** One stage on the page: its state, rate, lag and totals, and a plot of its last minutes. */
record Card(Activity activity) {
  private static final int PLOT_HEIGHT = 29;

  Html draw() {
    Stage stage = activity.stage();
    Counts total = activity.total();
    long[] rates = activity.rates();
    long peak = LongStream.of(rates).max().orElse(0);
    return Html.of(
        """
        <article id='stage-%1$s'>
        <p><b title='%1$s'>%1$s</b><span class='%2$s'>%3$s</span>
        <p class='dim'><span title='%4$s'>%4$s</span>
        <p class='rate'><span>%5$s rows/s</span><span>%6$s</span>
        <p><span>%7$s read</span><span class='bad'>%8$s</span></p>
        <div class='plot'>%9$s</div>
        <p class='dim scale'><span>last %10$s minutes</span><span>peak %11$s/s</span>
        </article>\
        """,
        stage.name(),
        activity.state() == Activity.State.RUNNING ? "good" : "dim",
        activity.state().label(),
        stage.kind() + " to " + target(stage),
        Html.number(rates[rates.length - 1]),
        activity.lag().stream().mapToObj(lag -> "lag " + amount(lag)).findFirst().orElse(""),
        Html.number(total.read()),
        total.deadLetters() == 0 ? "" : Html.number(total.deadLetters()) + " set aside",
        Html.join(LongStream.of(rates).mapToObj(rate -> bar(rate, peak))),
        Activity.SPAN.toMinutes(),
        Html.number(peak));
  }

  private static String target(Stage stage) {
    return stage instanceof Write write
        ? "table " + write.to().path().lastSegment()
        : stage.outputTopic().map(topic -> "topic " + topic).orElse("its sink");
  }

  private String amount(long lag) {
    return activity.stage() instanceof Ingest
        ? FileUtils.byteCountToDisplaySize(lag)
        : Html.number(lag) + " " + activity.stage().lagUnit();
  }

  private static Html bar(long rate, long peak) {
    return Html.of(
        "<i style='height:%spx'></i>", rate == 0 ? 0 : Math.max(1, PLOT_HEIGHT * rate / peak));
  }
}
