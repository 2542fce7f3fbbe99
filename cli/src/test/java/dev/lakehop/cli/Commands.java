package dev.lakehop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.lake.table.HudiSettings;
import dev.lakehop.streaming.host.Services;
import dev.lakehop.streaming.spark.Sessions;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Runs commands in this JVM, which saves starting Spark for each. */
final class Commands {
  private Commands() {}

  static Shell.Outcome run(int status, Object... arguments) {
    PrintStream realOut = System.out;
    PrintStream realErr = System.err;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Map<String, String> settings = new HashMap<>(HudiSettings.spark());
    Services.installed().all().forEach(service -> settings.putAll(service.sparkSettings()));
    Sessions.start("tests", settings);
    int actual;
    try {
      System.setOut(new PrintStream(out, true, UTF_8));
      System.setErr(new PrintStream(err, true, UTF_8));
      actual = Lakehop.run(Stream.of(arguments).map(Object::toString).toArray(String[]::new));
    } finally {
      System.setOut(realOut);
      System.setErr(realErr);
    }
    assertThat(actual).as("%s%n%s", out.toString(UTF_8), err.toString(UTF_8)).isEqualTo(status);
    return new Shell.Outcome(actual, out.toString(UTF_8), err.toString(UTF_8));
  }
}
