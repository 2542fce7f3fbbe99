package dev.lakehop.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "generate-completion",
    description = "Prints a script that lets Bash and Zsh complete commands, options and files.",
    footer = "%nExample:%n  source <(lakehop generate-completion)")
final class CompletionCommand implements Runnable {
  @Spec private CommandSpec self;

  @Override
  public void run() {
    System.out.print(AutoComplete.bash(self.root().name(), self.root().commandLine()));
  }
}
