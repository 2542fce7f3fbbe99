package dev.lakehop.streaming.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.UpperCaseCharStream;

/** Takes a script of SQL apart, with Spark's own lexer. */
public final class Statements {
  private Statements() {}

  /**
   * Cuts at semicolons, but not at those in strings, quoted names and comments. Each statement
   * begins with the blank lines and comments above it.
   */
  public static List<String> of(String script) {
    List<String> statements = new ArrayList<>();
    StringBuilder current = new StringBuilder();
    boolean blank = true;
    for (Token token : tokens(script)) {
      if (token.getType() != SqlBaseLexer.SEMICOLON) {
        current.append(token.getText());
        blank &= !isWord(token);
      } else if (!blank) {
        statements.add(current.toString());
        current.setLength(0);
        blank = true;
      }
    }
    if (!blank) {
      statements.add(current.toString());
    }
    return statements;
  }

  /** The script without its comments, spacing and semicolons. */
  public static Stream<String> words(String script) {
    return tokens(script).stream().filter(Statements::isWord).map(Token::getText);
  }

  private static boolean isWord(Token token) {
    return token.getChannel() == Token.DEFAULT_CHANNEL && token.getType() != SqlBaseLexer.SEMICOLON;
  }

  private static List<? extends Token> tokens(String script) {
    SqlBaseLexer lexer = new SqlBaseLexer(new UpperCaseCharStream(CharStreams.fromString(script)));
    lexer.removeErrorListeners();
    return lexer.getAllTokens();
  }
}
