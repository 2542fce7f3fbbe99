package dev.lakehop.pipeline;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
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

  /**
   * The files in a folder and its sub-folders.
   *
   * @param nulls what stands for null in a CSV cell, besides nothing
   */
  public record Folder(
      Location path,
      Optional<String> glob,
      Charset encoding,
      Optional<Character> delimiter,
      Optional<Character> decimalMark,
      List<String> nulls,
      Optional<String> dateFormat,
      Optional<String> timestampFormat)
      implements Input {}

  /**
   * A port that senders connect to.
   *
   * @param idle how long a sender may be silent before it is cut off
   */
  public record Listen(
      Address address, long spoolBytes, int maxConnections, Duration idle, Optional<Tls> tls)
      implements Input {}

  /**
   * The PEM files of a port that speaks TLS.
   *
   * @param clientCa if present, senders need a certificate that one of these has signed
   */
  public record Tls(Path certificate, Path key, Optional<Path> clientCa) {}

  /** A server that sends lines to whoever connects. */
  public record Connect(Address address, long spoolBytes) implements Input {}
}
