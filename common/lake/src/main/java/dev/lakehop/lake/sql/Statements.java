package dev.lakehop.lake.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;

/** Cuts a script at its semicolons, but not at those in strings, quoted names and comments. */
final class Statements {
  private Statements() {}

  static List<String> of(String script) {
    int[] letters = script.codePoints().toArray();
    int[] capitals = IntStream.of(letters).map(Character::toUpperCase).toArray();
    SqlBaseLexer lexer =
        new SqlBaseLexer(CharStreams.fromString(new String(capitals, 0, capitals.length)));
    lexer.removeErrorListeners();
    List<String> statements = new ArrayList<>();
    int start = -1;
    for (Token token = lexer.nextToken(); ; token = lexer.nextToken()) {
      boolean end = token.getType() == Token.EOF;
      if (end || token.getType() == SqlBaseLexer.SEMICOLON) {
        if (start >= 0) {
          statements.add(new String(letters, start, token.getStartIndex() - start));
        }
        if (end) {
          return statements;
        }
        start = -1;
      } else if (start < 0 && token.getChannel() == Token.DEFAULT_CHANNEL) {
        start = token.getStartIndex();
      }
    }
  }
}
