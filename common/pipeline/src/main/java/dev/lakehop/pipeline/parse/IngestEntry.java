package dev.lakehop.pipeline.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.pipeline.Address;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.Location;
import dev.lakehop.pipeline.Output;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.StageSettings;
import java.nio.charset.Charset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;

/** Reads an entry under {@code ingest}. */
final class IngestEntry {
  private IngestEntry() {}

  static Optional<Stage> read(StageSettings settings, Block stage) {
    Optional<Output> output = StageEntry.output(stage, false);
    return StageEntry.nested(
        stage,
        "from",
        from -> {
          Optional<Ingest.Format> format =
              from.required("format").flatMap(value -> value.choice(Ingest.Format.class));
          Optional<Ingest.Input> input =
              from.oneOf("files", "listen", "connect").flatMap(value -> input(value, from));
          if (format.isEmpty() || input.isEmpty() || output.isEmpty()) {
            return Optional.empty();
          }
          return Optional.of(new Ingest(settings, input.get(), format.get(), output.get()));
        });
  }

  private static Optional<? extends Ingest.Input> inputOf(Value value, Block from) {
    return switch (value.key()) {
      case "files" -> value.location().map(path -> folder(path, from));
      case "listen" -> value.as(Address::parse).map(Ingest.Listen::new);
      default -> value.as(Address::parse).map(Ingest.Connect::new);
    };
  }

  private static Optional<Ingest.Input> input(Value value, Block from) {
    return inputOf(value, from).map(Ingest.Input.class::cast);
  }

  private static Ingest.Folder folder(Location path, Block from) {
    return new Ingest.Folder(
        path,
        from.text("glob"),
        from.optional("encoding").flatMap(v -> v.as(IngestEntry::charset)).orElse(UTF_8),
        from.optional("delimiter").flatMap(v -> v.as(IngestEntry::delimiter)),
        from.optional("date_format").flatMap(v -> v.as(IngestEntry::timePattern)),
        from.optional("timestamp_format").flatMap(v -> v.as(IngestEntry::timePattern)));
  }

  private static Charset charset(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "\"%s\" is not known. Common ones are UTF-8, UTF-16 and windows-1252".formatted(name), e);
    }
  }

  private static Character delimiter(String text) {
    if (text.equals("\\t") || text.equalsIgnoreCase("tab")) {
      return '\t';
    }
    if (text.length() != 1) {
      throw new IllegalArgumentException("\"%s\" is not one character".formatted(text));
    }
    return text.charAt(0);
  }

  private static String timePattern(String pattern) {
    DateTimeFormatter unused = DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
    return pattern;
  }
}
