package dev.lakehop.streaming.host;

import dev.lakehop.pipeline.Address;
import dev.lakehop.pipeline.Durations;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.pipeline.Suggestion;
import dev.lakehop.pipeline.UsageException;
import dev.lakehop.streaming.stage.Failures;
import java.time.Duration;
import java.util.Set;
import org.apache.commons.lang3.exception.ExceptionUtils;
import picocli.CommandLine;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs a command, with the one error handler of every Lakehop program. */
public final class Program {
  private Program() {}

  /** Gives the exit status. */
  public static int run(Object command, String... arguments) {
    try {
      Logs.start();
    } catch (UsageException e) {
      return failed(e);
    }
    return new CommandLine(command)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .registerConverter(Address.class, Address::parse)
        .registerConverter(Duration.class, Durations::parse)
        .setParameterExceptionHandler((wrong, given) -> wrongCall(wrong))
        .setExecutionExceptionHandler((failure, line, parsed) -> failed(failure))
        .execute(arguments);
  }

  private static int wrongCall(CommandLine.ParameterException wrong) {
    CommandLine line = wrong.getCommandLine();
    Set<String> verbs = line.getSubcommands().keySet();
    if (verbs.isEmpty()) {
      System.err.println(
          wrong.getCause() instanceof IllegalArgumentException cause
              ? cause.getMessage()
              : wrong.getMessage());
      UnmatchedArgumentException.printSuggestions(wrong, System.err);
    } else if (wrong instanceof UnmatchedArgumentException unknown) {
      String word = unknown.getUnmatched().get(0);
      System.err.println(
          Terminal.harmless("no command \"%s\".%s".formatted(word, Suggestion.among(word, verbs))));
    } else {
      line.usage(System.err);
      return 2;
    }
    System.err.printf("See: %s --help%n", line.getCommandSpec().qualifiedName());
    return 2;
  }

  private static int failed(Exception failure) {
    Failures.describe(failure).lines().map(Terminal::harmless).forEach(Logs.errors()::println);
    if (System.getenv("LAKEHOP_LOG") != null) {
      System.err.print(ExceptionUtils.getStackTrace(failure));
    }
    LakehopException own = ExceptionUtils.throwableOfType(failure, LakehopException.class);
    return own == null ? 1 : own.exitStatus();
  }
}
