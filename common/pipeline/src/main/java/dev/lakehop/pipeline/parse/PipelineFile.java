package dev.lakehop.pipeline.parse;

import static java.util.Objects.requireNonNull;

import dev.lakehop.pipeline.InvalidPipeline;
import dev.lakehop.pipeline.Location;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Problem;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.StageSettings;
import dev.lakehop.pipeline.Topic;
import dev.lakehop.pipeline.UsageException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * A pipeline file as far as it could be read, and every mistake met on the way.
 *
 * @param partial lacks the stages that were too wrong to read
 */
public record PipelineFile(Pipeline partial, List<Problem> problems) {
  public static PipelineFile read(Path file) {
    return read(file, System.getenv());
  }

  public static PipelineFile read(Path file, Map<String, String> environment) {
    if (Files.notExists(file)) {
      throw new UsageException(
          "no file %s. Name the pipeline with -f, or write one with: lakehop init".formatted(file));
    }
    Path folder = requireNonNull(file.toAbsolutePath().normalize().getParent());

    Value.Reading reading = new Value.Reading(folder, new Environment(environment));
    Pipeline pipeline = pipeline(YamlFile.read(file, reading), folder);
    List<Problem> all = new ArrayList<>(reading.problems().all());
    all.addAll(References.check(pipeline));
    return new PipelineFile(pipeline, List.copyOf(all));
  }

  /** The pipeline, provided that the file has no mistake. */
  public Pipeline pipeline() {
    if (!problems.isEmpty()) {
      throw new InvalidPipeline(problems);
    }
    return partial;
  }

  static Pipeline pipeline(Value root, Path folder) {
    Block block = root.block();
    Map<String, Topic> topics = new LinkedHashMap<>();
    block.entriesOf("topics").forEach(entry -> topics.put(entry.key(), TopicEntry.read(entry)));
    Pipeline pipeline =
        new Pipeline(
            block.required("name").flatMap(value -> value.as(Names::plain)).orElse("unnamed"),
            folder,
            kafka(block),
            block
                .optional("state")
                .flatMap(Value::location)
                .orElse(Location.of(".lakehop", folder)),
            block
                .optional("timezone")
                .flatMap(v -> v.as(PipelineFile::zone))
                .orElse(ZoneId.of("UTC")),
            block.properties("spark"),
            block.optional("jars").stream()
                .flatMap(jars -> jars.items().stream())
                .flatMap(jar -> jar.location().stream())
                .toList(),
            block.optional("show_records").flatMap(Value::flag).orElse(false),
            Collections.unmodifiableMap(topics),
            stages(block));
    block.refuseOtherKeys();
    return pipeline;
  }

  private static Map<String, String> kafka(Block block) {
    Map<String, String> properties = block.properties("kafka");
    block
        .optional("kafka")
        .filter(Value::isBlock)
        .filter(value -> value.block().optional("bootstrap.servers").isEmpty())
        .ifPresent(value ->
            value.complain(
                "kafka: \"bootstrap.servers\" is missing. For the embedded broker, leave the"
                    + " whole block out"));
    return properties;
  }

  private static ZoneId zone(String name) {
    try {
      return ZoneId.of(name);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "\"%s\" is not a time zone. Write one like UTC or America/New_York".formatted(name), e);
    }
  }

  private static List<Stage> stages(Block root) {
    Map<String, BiFunction<StageSettings, Block, Optional<Stage>>> kinds = new LinkedHashMap<>();
    kinds.put("ingest", IngestEntry::read);
    kinds.put("aggregate", AggregateEntry::read);
    kinds.put("write", WriteEntry::read);
    kinds.put("export", ExportEntry::read);
    Set<String> names = new HashSet<>();
    List<Stage> stages = new ArrayList<>();
    kinds.forEach((kind, reader) -> {
      for (Value entry : root.entriesOf(kind)) {
        Names.check(entry, Names::plain);
        if (!names.add(entry.key())) {
          entry.complain("two stages are named \"%s\"".formatted(entry.key()));
        }
        Block block = entry.ownedBy(kind + " \"" + entry.key() + "\"").block();
        reader.apply(StageEntry.settings(entry, block), block).ifPresent(stages::add);
        block.refuseOtherKeys();
      }
    });
    return List.copyOf(stages);
  }
}
