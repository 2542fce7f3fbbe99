package dev.lakehop.pipeline;

import java.nio.charset.Charset;
import java.util.Optional;

/** Files or a socket, to a topic. */
public record Ingest(StageSettings settings, Input from, Format format, Output to)
    implements Stage {

  @Override
  public String kind() {
    return "ingest";
  }

  @Override
  public Optional<String> outputTopic() {
    return to.topicName();
  }

  /** How the input is cut into records. */
  public enum Format {
    TEXT,
    JSON,
    CSV,
    PARQUET
  }

  /** Where the input comes from. */
  public sealed interface Input {}

  /** The files in a folder and its sub-folders. */
  public record Folder(
      Location path,
      Optional<String> glob,
      Charset encoding,
      Optional<Character> delimiter,
      Optional<String> dateFormat,
      Optional<String> timestampFormat)
      implements Input {}

  /** A port that senders connect to. */
  public record Listen(Address address) implements Input {}

  /** A server that sends lines to whoever connects. */
  public record Connect(Address address) implements Input {}
}
