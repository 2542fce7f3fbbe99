package dev.lakehop.aggregate;

import static java.util.stream.Collectors.joining;

import dev.lakehop.aggregate.plan.Plans;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.stage.StageContext;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/**
 * All that a stage's state and results depend on. Spark's checkpoint records none of it.
 *
 * @param parts a digest of each, by the name that a message gives it
 * @param binding whether a change needs a reset; rows that are only passed on need none
 */
record Fingerprint(Map<String, String> parts, boolean binding) {
  private static final String NOTE = "query";

  static Fingerprint of(StageQuery query, LogicalPlan optimized) {
    StructType input = query.source().columns();
    Map<String, String> parts = new TreeMap<>();
    parts.put("query", query.text());
    parts.put(
        "schema",
        Plans.neededColumns(optimized).stream()
                .mapToObj(input::apply)
                .map(column -> column.name() + " " + column.dataType().catalogString())
                .sorted()
                .collect(joining(","))
            + query.output().columns().catalogString()
            + query.output().key());
    parts.put("time zone", query.source().zone().getId());
    parts.put("mode", query.stage().mode().name());
    parts.put(
        "watermark column",
        query.stage().watermark().map(w -> w.column().toLowerCase(Locale.ROOT)).orElse(""));
    parts.put("topic", query.stage().inputTopic() + " " + query.stage().outputTopic());
    parts.put("ANSI setting", query.spark().conf().get("spark.sql.ansi.enabled"));
    parts.replaceAll((name, text) -> DigestUtils.sha256Hex(text).substring(0, 32));
    return new Fingerprint(
        parts, query.stateful() || query.output().content() == Shape.Content.UPDATES);
  }

  static Optional<Fingerprint> stored(StageContext context) {
    return context.notes().get(NOTE, Fingerprint.class);
  }

  static void forget(StageContext context) {
    context.notes().remove(NOTE);
  }

  void requireSameAsStored(StageContext context) {
    Fingerprint stored = stored(context).orElse(this);
    List<String> changed =
        parts.keySet().stream()
            .filter(name -> !Objects.equals(parts.get(name), stored.parts.get(name)))
            .toList();
    if (!changed.isEmpty() && (binding || stored.binding)) {
      throw new LakehopException(
          ("its %s changed, so its state and results no longer fit. Undo the change, or recompute from"
                  + " the topic with: lakehop reset %s")
              .formatted(String.join(" and ", changed), context.stage().name()));
    }
    context.notes().put(NOTE, this);
  }
}
