package dev.lakehop.peer.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;

/** Runs a SQL script on a Flink cluster in this JVM, in streaming mode, to the end of its input. */
public final class FlinkSql {
  private FlinkSql() {}

  /** Takes the script's name. {@code $NAME} in a script is the variable {@code BENCHMARK_NAME}. */
  public static void main(String[] arguments)
      throws IOException, ExecutionException, InterruptedException {
    Properties settings = new Properties();
    settings.load(new StringReader(resource("flink.properties")));
    Configuration configuration = new Configuration();
    settings
        .stringPropertyNames()
        .forEach(key -> configuration.setString(key, settings.getProperty(key)));
    configuration.setString(
        "execution.checkpointing.dir", Path.of("checkpoints").toUri().toString());

    TableEnvironment tables = TableEnvironment.create(configuration);
    for (String statement :
        Pattern.compile(";\\s*").splitAsStream(resource(arguments[0] + ".sql")).toList()) {
      tables.executeSql(statement).await();
    }
    System.exit(0);
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = FlinkSql.class.getResourceAsStream(name)) {
      return Pattern.compile("\\$([A-Z]+)")
          .matcher(new String(in.readAllBytes(), UTF_8))
          .replaceAll(
              found -> Matcher.quoteReplacement(System.getenv("BENCHMARK_" + found.group(1))));
    }
  }
}
