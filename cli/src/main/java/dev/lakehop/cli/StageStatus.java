package dev.lakehop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.Topic;
import dev.lakehop.streaming.deadletter.DeadLetterLog;
import dev.lakehop.streaming.host.Services;
import dev.lakehop.streaming.kafka.PartitionScan;
import dev.lakehop.streaming.ledger.Counts;
import dev.lakehop.streaming.ledger.Json;
import dev.lakehop.streaming.ledger.LedgerState;
import dev.lakehop.streaming.ledger.StageId;
import dev.lakehop.streaming.stage.Presence;
import dev.lakehop.streaming.stage.Service;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.streaming.stage.Surroundings;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One line of {@code status}.
 *
 * @param state running, stopped, or new if it has never run
 * @param deadLetters those not yet replayed
 * @param undeclared the fields in its topic's latest records that the pipeline does not declare
 */
record StageStatus(
    Stage stage, String state, Counts total, long lag, long deadLetters, Set<String> undeclared) {
  private static final int SAMPLED = 200;
  private static final int MOST_NAMES = 20;

  static List<StageStatus> ofAll(Surroundings around) {
    Services services = Services.installed();
    Map<String, Long> letters =
        new DeadLetterLog(around.pipeline(), around.kafka(), around.topics()).countWaiting();
    return around.pipeline().inFlowOrder().stream()
        .map(stage -> of(stage, services.of(stage), letters, around))
        .toList();
  }

  private static <S extends Stage> StageStatus of(
      Stage stage, Service<S> service, Map<String, Long> letters, Surroundings around) {
    StageContext context = StageContext.observing(around, stage, service.name());
    List<StageId> copies = StageId.all(around.pipeline(), stage, around.topics());
    Counts total =
        copies.stream()
            .map(id ->
                id.equals(context.id())
                    ? context.ledger()
                    : LedgerState.read(around.kafka(), around.topics(), id))
            .map(LedgerState::total)
            .reduce(Counts.NONE, Counts::plus);
    boolean running = copies.stream().anyMatch(id -> Presence.isRunning(around.topics(), id));
    return new StageStatus(
        stage,
        running ? "running" : copies.isEmpty() ? "new" : "stopped",
        total,
        service.lag(service.kind().cast(stage), context),
        copies.stream().mapToLong(id -> letters.getOrDefault(id.stage(), 0L)).sum(),
        stage
            .inputTopic()
            .or(stage::outputTopic)
            .map(around.pipeline().topics()::get)
            .map(topic -> undeclared(topic, around))
            .orElse(Set.of()));
  }

  private static Set<String> undeclared(Topic declared, Surroundings around) {
    Set<String> names = new TreeSet<>();
    if (!declared.columns().isEmpty()) {
      around
          .topics()
          .find(declared.name())
          .ifPresent(topic ->
              PartitionScan.readLast(
                  around.kafka(),
                  around.topics(),
                  topic,
                  SAMPLED,
                  record -> names.addAll(fieldsOf(record.value()))));
    }
    names.removeIf(name ->
        declared.columns().stream()
            .anyMatch(column -> column.name().equalsIgnoreCase(name.strip())));
    return names.stream().limit(MOST_NAMES).collect(Collectors.toCollection(TreeSet::new));
  }

  /** A record that is not JSON has no fields; its stage reports it as a dead letter. */
  private static List<String> fieldsOf(@Nullable ByteBuffer value) {
    List<String> names = new ArrayList<>();
    try {
      if (value != null) {
        Json.read(UTF_8.decode(value).toString(), JsonNode.class)
            .fieldNames()
            .forEachRemaining(names::add);
      }
      return List.copyOf(names);
    } catch (UncheckedIOException notJson) {
      return List.of();
    }
  }
}
