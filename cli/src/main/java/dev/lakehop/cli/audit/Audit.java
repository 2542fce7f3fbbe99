package dev.lakehop.cli.audit;

import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.streaming.host.Services;
import dev.lakehop.streaming.ledger.Counts;
import dev.lakehop.streaming.ledger.LedgerState;
import dev.lakehop.streaming.ledger.StageId;
import dev.lakehop.streaming.stage.Failures;
import dev.lakehop.streaming.stage.Finding;
import dev.lakehop.streaming.stage.Service;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.streaming.stage.Surroundings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Checks each stage's ledger against itself, the topics and the tables. Stages may be running. */
public final class Audit {
  private final Surroundings around;
  private final Instant since;
  private final Services services = Services.installed();

  public Audit(Surroundings around, Instant since) {
    this.around = around;
    this.since = since;
  }

  public List<StageAudit> ofAll() {
    return around.pipeline().inFlowOrder().stream().map(this::of).toList();
  }

  private StageAudit of(Stage stage) {
    List<Finding> findings = new ArrayList<>();
    Counts total = Counts.NONE;
    for (StageId id : StageId.all(around.pipeline(), stage, around.topics())) {
      total = total.plus(checkLedger(stage, id, findings));
    }
    findings.addAll(checkTables(services.of(stage), stage));
    return new StageAudit(stage.name(), total, findings);
  }

  private Counts checkLedger(Stage stage, StageId id, List<Finding> findings) {
    // The topics' ends are taken first, so the ledger knows of all that lies before them.
    Optional<Extent> output =
        stage.outputTopic().flatMap(topic -> Extent.of(topic, around.topics()));
    LetterCheck letters = LetterCheck.begin(around, id);
    LedgerState ledger = LedgerState.read(around.kafka(), around.topics(), id);
    Period period = Period.of(ledger, since);
    findings.addAll(LedgerChecks.of(stage, period));
    letters.against(period).ifPresent(findings::add);
    stage.inputTopic().ifPresent(topic -> findings.addAll(InputCheck.of(around, period, topic)));
    OutputCheck written = new OutputCheck(around, period, !(stage instanceof Ingest));
    stage.outputTopic().ifPresent(topic -> findings.addAll(written.of(topic, output)));
    return ledger.total();
  }

  private <S extends Stage> List<Finding> checkTables(Service<S> service, Stage stage) {
    try {
      return service.audit(
          service.kind().cast(stage), StageContext.observing(around, stage, service.name()));
    } catch (Exception e) {
      return List.of(Finding.failed("its table cannot be read: " + Failures.describe(e)));
    }
  }
}
