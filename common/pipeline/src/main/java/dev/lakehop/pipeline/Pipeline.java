package dev.lakehop.pipeline;

import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A pipeline file, parsed and checked.
 *
 * @param kafka client properties, which may hold secrets; empty for the embedded broker
 * @param state the folder of checkpoints and spools
 * @param showRecords whether the status page shows records to other machines too
 * @param topics the declared topics, by name
 */
public record Pipeline(
    String name,
    Path folder,
    Map<String, String> kafka,
    Location state,
    ZoneId timezone,
    Map<String, String> spark,
    List<Location> jars,
    boolean showRecords,
    Map<String, Topic> topics,
    List<Stage> stages) {

  public Stage stage(String stageName) {
    List<String> names = stages.stream().map(Stage::name).toList();
    if (!names.contains(stageName)) {
      throw new UsageException(
          "no stage \"%s\" in pipeline \"%s\".%s"
              .formatted(stageName, name, Suggestion.among(stageName, names)));
    }
    return stages.get(names.indexOf(stageName));
  }

  public <S extends Stage> List<S> stages(Class<S> kind) {
    return stages.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** The topics that are declared, and those that stages fill. */
  public Set<String> topicNames() {
    Set<String> names = new LinkedHashSet<>(topics.keySet());
    stages.forEach(stage -> stage.outputTopic().ifPresent(names::add));
    return names;
  }

  /** The stages whose output is the topic. */
  public List<Stage> fillersOf(String topic) {
    return stages.stream().filter(s -> s.outputTopic().filter(topic::equals).isPresent()).toList();
  }

  /** The stages whose output the given one reads. */
  public List<Stage> upstreamOf(Stage stage) {
    if (stage instanceof Export export) {
      return stages(Write.class).stream()
          .filter(write -> write.to().path().equals(export.table()))
          .map(Stage.class::cast)
          .toList();
    }
    return stage.inputTopic().map(this::fillersOf).orElse(List.of());
  }

  /** Every stage, each after those that feed it. */
  public List<Stage> inFlowOrder() {
    Set<Stage> seen = new HashSet<>();
    List<Stage> order = new ArrayList<>();
    stages.forEach(stage -> visit(stage, seen, order));
    return order;
  }

  private void visit(Stage stage, Set<Stage> seen, List<Stage> order) {
    if (seen.add(stage)) {
      upstreamOf(stage).forEach(earlier -> visit(earlier, seen, order));
      order.add(stage);
    }
  }

  public String deadLetterTopic() {
    return name + ".dead-letters";
  }

  /** The name alone, since the properties may hold secrets. */
  @Override
  public String toString() {
    return name;
  }
}
