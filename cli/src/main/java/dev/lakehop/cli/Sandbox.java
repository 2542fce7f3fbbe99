package dev.lakehop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.pipeline.Aggregate;
import dev.lakehop.pipeline.Export;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.Location;
import dev.lakehop.pipeline.Output;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Since;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.Topic;
import dev.lakehop.pipeline.TopicInput;
import dev.lakehop.pipeline.Write;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** Copies of a stage and of those that feed it, which touch only a scratch folder and broker. */
final class Sandbox {
  private static final Output RESULTS = new Output.ToTopic("lakehop-test-results");

  private Sandbox() {}

  static Pipeline of(Pipeline real, Stage tested, Path folder, Map<String, String> broker) {
    Set<Stage> needed = new LinkedHashSet<>();
    gather(real, tested, needed);
    Map<String, Topic> topics = new LinkedHashMap<>();
    // One partition keeps the order of a case's rows, and lets its last row move the watermark.
    real.topics()
        .forEach((name, t) ->
            topics.put(
                name,
                new Topic(
                    name,
                    t.line(),
                    t.text(),
                    t.columns(),
                    t.key(),
                    OptionalInt.of(1),
                    OptionalInt.empty(),
                    Map.of())));
    Location root = new Location(folder.toString());
    return new Pipeline(
        root.lastSegment(),
        real.folder(),
        broker,
        root.resolve("state"),
        real.timezone(),
        real.spark(),
        real.jars(),
        false,
        topics,
        needed.stream().map(stage -> moved(stage, root)).toList());
  }

  private static void gather(Pipeline pipeline, Stage stage, Set<Stage> needed) {
    if (needed.add(stage)) {
      pipeline.upstreamOf(stage).forEach(earlier -> gather(pipeline, earlier, needed));
    }
  }

  private static Stage moved(Stage stage, Location root) {
    if (stage instanceof Ingest in) {
      Location inbox = root.resolve("inbox-" + in.name());
      Ingest.Folder files =
          in.from() instanceof Ingest.Folder old
              ? new Ingest.Folder(
                  inbox,
                  Optional.empty(),
                  UTF_8,
                  old.delimiter(),
                  old.decimalMark(),
                  old.nulls(),
                  old.dateFormat(),
                  old.timestampFormat())
              : new Ingest.Folder(
                  inbox,
                  Optional.empty(),
                  UTF_8,
                  Optional.empty(),
                  Optional.empty(),
                  List.of(),
                  Optional.empty(),
                  Optional.empty());
      return new Ingest(
          in.settings(),
          files,
          in.format() == Ingest.Format.PARQUET ? Ingest.Format.JSON : in.format(),
          toTopic(in.to()));
    }
    if (stage instanceof Aggregate query) {
      return new Aggregate(
          query.settings(),
          fromStart(query.from()),
          query.query(),
          query.mode(),
          query.watermark(),
          toTopic(query.to()));
    }
    if (stage instanceof Export feed) {
      return new Export(
          feed.settings(),
          table(feed.table(), root),
          new Since.Earliest(),
          feed.format(),
          feed.key(),
          feed.columns(),
          feed.where(),
          toTopic(feed.to()));
    }
    Write write = (Write) stage;
    Location path = table(write.to().path(), root);
    return new Write(
        write.settings(),
        fromStart(write.from()),
        write.to() instanceof Write.Hudi old
            ? new Write.Hudi(
                path,
                old.key(),
                old.orderBy(),
                old.partitionBy(),
                old.deleteWhen(),
                old.tableType(),
                Map.of())
            : new Write.Parquet(path, write.to().partitionBy()));
  }

  private static Location table(Location real, Location root) {
    return root.resolve("lake-" + Integer.toHexString(real.hashCode())).resolve(real.lastSegment());
  }

  private static TopicInput fromStart(TopicInput input) {
    return new TopicInput(input.topic(), new Since.Earliest());
  }

  private static Output toTopic(Output output) {
    return output instanceof Output.ToTopic ? output : RESULTS;
  }
}
