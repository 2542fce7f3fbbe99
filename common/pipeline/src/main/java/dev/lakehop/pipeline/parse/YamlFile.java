package dev.lakehop.pipeline.parse;

import dev.lakehop.pipeline.InvalidPipeline;
import dev.lakehop.pipeline.Line;
import dev.lakehop.pipeline.Problem;
import dev.lakehop.pipeline.UsageException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads a YAML file as far as its nodes, which know their lines. */
final class YamlFile {
  private YamlFile() {}

  static Value read(Path file, Value.Reading reading) {
    Line top = new Line(file.toString(), 1);
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    try (UnicodeReader reader = new UnicodeReader(Files.newInputStream(file))) {
      if (new Yaml(options).compose(reader) instanceof MappingNode root) {
        return new Value(root, top, "", "", reading);
      }
      throw invalid(top, "the file should hold keys and values, as in \"name: shop\"");
    } catch (NoSuchFileException e) {
      throw new UsageException("no file " + file);
    } catch (MarkedYAMLException e) {
      // The exception's own message quotes the line, which may hold a secret.
      Line line = new Line(top.file(), e.getProblemMark().getLine() + 1);
      if (IntStream.of(e.getProblemMark().getBuffer()).anyMatch(letter -> letter == 0xA0)) {
        throw invalid(
            line, "not valid YAML: there is a no-break space near here. Type a plain one instead");
      }
      throw invalid(
          line,
          "not valid YAML: "
              + (e.getProblem().matches(".*\\b(alias|tag)\\b.*")
                  ? "a value that begins with * or ! needs quotes"
                  : e.getProblem()));
    } catch (IOException | YAMLException e) {
      throw invalid(
          top,
          e.getCause() instanceof CharacterCodingException
              ? "the file is not in UTF-8. Save it with that encoding"
              : "cannot be read: " + e.getMessage());
    }
  }

  private static InvalidPipeline invalid(Line line, String cause) {
    return new InvalidPipeline(List.of(new Problem(line, cause)));
  }
}
