package dev.lakehop.pipeline.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.pipeline.Address;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.Location;
import dev.lakehop.pipeline.Output;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.StageSettings;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads an entry under {@code ingest}. */
final class IngestEntry {
  private static final long SPOOL_BYTES = 1L << 30;
  private static final long CONNECTIONS = 1024;
  private static final Duration IDLE = Duration.ofHours(1);
  private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,6}) ?([KMG])i?B");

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
          boolean lines = format.get() == Ingest.Format.TEXT || format.get() == Ingest.Format.JSON;
          if (!lines && !(input.get() instanceof Ingest.Folder)) {
            from.optional("format")
                .ifPresent(v -> v.complain("a socket carries lines: its format is text or json"));
          }
          return Optional.of(new Ingest(settings, input.get(), format.get(), output.get()));
        });
  }

  private static Optional<? extends Ingest.Input> inputOf(Value value, Block from) {
    return switch (value.key()) {
      case "files" -> value.location().map(path -> folder(path, from));
      case "listen" -> value.as(Address::parse).map(address -> listen(address, from));
      default -> value.as(Address::parse).map(at -> new Ingest.Connect(at, spoolBytes(from)));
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
        from.optional("decimal_mark").flatMap(v -> v.as(IngestEntry::decimalMark)),
        from.texts("nulls"),
        from.optional("date_format").flatMap(v -> v.as(IngestEntry::timePattern)),
        from.optional("timestamp_format").flatMap(v -> v.as(IngestEntry::timePattern)));
  }

  private static Ingest.Listen listen(Address address, Block from) {
    return new Ingest.Listen(
        address,
        spoolBytes(from),
        from.optional("max_connections")
            .flatMap(v -> v.count(100_000))
            .orElse(CONNECTIONS)
            .intValue(),
        from.optional("idle_timeout").flatMap(Value::duration).orElse(IDLE),
        from.optional("tls").map(Value::block).flatMap(IngestEntry::tls));
  }

  private static Optional<Ingest.Tls> tls(Block tls) {
    Optional<Path> certificate = tls.required("certificate").flatMap(IngestEntry::localFile);
    Optional<Path> key = tls.required("key").flatMap(IngestEntry::localFile);
    Optional<Path> clientCa = tls.optional("client_ca").flatMap(IngestEntry::localFile);
    tls.refuseOtherKeys();
    return certificate.flatMap(chain -> key.map(own -> new Ingest.Tls(chain, own, clientCa)));
  }

  private static Optional<Path> localFile(Value value) {
    return value.as(text -> value.reading().folder().resolve(text));
  }

  private static long spoolBytes(Block from) {
    return from.optional("spool_size").flatMap(v -> v.as(IngestEntry::size)).orElse(SPOOL_BYTES);
  }

  private static long size(String text) {
    Matcher parts = SIZE.matcher(text);
    if (!parts.matches() || Long.parseLong(parts.group(1)) == 0) {
      throw new IllegalArgumentException(
          "\"%s\" is not a size. Write it as in 64MB or 2GB".formatted(text));
    }
    int unit = "KMG".indexOf(parts.group(2).toUpperCase(Locale.ROOT)) + 1;
    return Long.parseLong(parts.group(1)) << (10 * unit);
  }

  private static Character decimalMark(String text) {
    return switch (text) {
      case ".", "point" -> '.';
      case ",", "comma" -> ',';
      default -> throw new IllegalArgumentException("write point or comma");
    };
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
    if (!text.matches("[\\p{ASCII}&&[^\"\\r\\n\\x00]]")) {
      throw new IllegalArgumentException(
          "\"%s\" is not one ASCII character other than a quote or a line end".formatted(text));
    }
    return text.charAt(0);
  }

  private static String timePattern(String pattern) {
    DateTimeFormatter _ = DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
    return pattern;
  }
}
