package dev.lakehop.cli;

import dev.lakehop.streaming.host.Program;
import picocli.CommandLine.Command;

/** The {@code lakehop} command. */
@Command(
    name = "lakehop",
    scope = picocli.CommandLine.ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    version = "lakehop 0.1.0",
    description = "Sockets and files to Kafka, aggregates, a lake and back, exactly once.",
    footer = "%nExample:%n  lakehop demo",
    subcommands = {
      DemoCommand.class,
      InitCommand.class,
      ValidateCommand.class,
      TestCommand.class,
      RunCommand.class,
      StatusCommand.class,
      AuditCommand.class,
      ResetCommand.class,
      BrokerCommand.class,
      TailCommand.class,
      SqlCommand.class,
      CommitsCommand.class,
      ChangesCommand.class,
      DeadLettersCommand.class,
      SchemaCommand.class,
      CompletionCommand.class,
    })
public final class Lakehop {

  public static void main(String[] arguments) {
    System.exit(run(arguments));
  }

  static int run(String... arguments) {
    return Program.run(new Lakehop(), arguments);
  }
}
