package dev.lakehop.pipeline;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A file or folder: an absolute local path, or a URI such as {@code s3a://bucket/lake}. It has no
 * trailing slash, is not percent-encoded, and suits Hadoop's {@code new Path(text)}.
 */
public record Location(String text) implements Serializable {
  private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]+:/.*");

  /** Reads what a user wrote; a relative path starts at {@code base}. */
  public static Location of(String written, Path base) {
    String path = written.replaceFirst("^file:(//)?(?=/)", "");
    if (SCHEME.matcher(path).matches()) {
      return new Location(path.replaceFirst("/+$", ""));
    }
    return new Location(base.resolve(path).toAbsolutePath().normalize().toString());
  }

  /** The path on this machine, unless the location is a URI. */
  public Optional<Path> local() {
    return SCHEME.matcher(text).matches() ? Optional.empty() : Optional.of(Path.of(text));
  }

  /** The location with its scheme, so that a cluster's default file system does not apply. */
  public String qualified() {
    return local().isPresent() ? "file:" + text : text;
  }

  public Location resolve(String child) {
    return new Location(text + "/" + child);
  }

  public String lastSegment() {
    return text.substring(text.lastIndexOf('/') + 1);
  }

  @Override
  public String toString() {
    return text;
  }
}
