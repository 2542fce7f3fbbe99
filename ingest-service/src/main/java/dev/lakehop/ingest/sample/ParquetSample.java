package dev.lakehop.ingest.sample;

import dev.lakehop.ingest.content.Content;
import dev.lakehop.ingest.parquet.ParquetFile;
import dev.lakehop.ingest.tree.FileTree;
import dev.lakehop.ingest.tree.LocalTree;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.format.Rules;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The columns and first rows of a Parquet file, read by the same code as a stage's files. */
final class ParquetSample {
  private ParquetSample() {}

  static Sample of(Path file, Rules rules) throws IOException {
    Path path = file.toRealPath();
    FileTree tree = new LocalTree(String.valueOf(path.getParent()), "");
    String name = StringUtils.substringAfterLast(path.toUri().getRawPath(), '/');
    try (Content content = new Content(tree, tree.find(name).orElseThrow(), rules);
        ParquetFile parquet = new ParquetFile(content, content.stamp(""), tree, rules, 0)) {
      List<String> rows = new ArrayList<>();
      for (Bytes json = new Bytes(256);
          rows.size() < Sample.MOST_ROWS && parquet.next(json.clear()); ) {
        rows.add(json.toString());
      }
      return new Sample(
          Ingest.Format.PARQUET,
          parquet.columns().asNullable(),
          rows,
          Map.of(),
          Optional.empty(),
          Stream.of(parquet.remark()).filter(remark -> !remark.isEmpty()).toList());
    } catch (ParquetFile.Damaged e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
