package dev.lakehop.streaming.cluster;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The jars that an executor of a plain Spark installation lacks. */
final class OwnJars {
  /** What Spark comes with, or only a driver needs. A jar too many costs only its download. */
  private static final Pattern NOT_SENT =
      Pattern.compile(
          "(spark|scala|hadoop-client|rocksdbjni|leveldbjni|netty|jackson|json4s|jersey|jakarta|hk2"
              + "|parquet|orc|arrow|avro|chill|kryo|curator|zookeeper|metrics(?!-spi)|log4j|slf4j|janino"
              + "|datasketches|zstd|snappy|lz4|ivy|tink|protobuf|guava|kubernetes|prometheus"
              + "|commons-(math3|lang3|text|io|codec|collections4?|compress|compiler|crypto))[-_.].*");

  private OwnJars() {}

  /** Their URIs, in the order of the class path. */
  static List<String> of(String classPath) {
    return Stream.of(classPath.split(File.pathSeparator))
        .map(Path::of)
        .filter(Files::isRegularFile)
        .filter(jar -> !NOT_SENT.matcher(jar.getFileName().toString()).matches())
        .map(jar -> jar.toUri().toString().replace(",", "%2C"))
        .toList();
  }
}
