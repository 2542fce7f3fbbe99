package dev.lakehop.streaming.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.codec.TimeFormats;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Predicate;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The settings that decide what each record becomes.
 *
 * @param shape has no columns if the target declares none, so that all fields just travel along
 * @param delimiter null if a header is to tell it
 * @param decimalMark null if a file's first rows are to tell it
 */
public record Rules(
    Ingest.Format format,
    Shape shape,
    TimeFormats times,
    String encoding,
    @Nullable Character delimiter,
    @Nullable Character decimalMark,
    List<String> nulls)
    implements Serializable {

  public static Rules of(Ingest stage, Pipeline pipeline) {
    Shape shape =
        stage
            .outputTopic()
            .flatMap(topic -> Shape.declared(pipeline, topic))
            .filter(declared -> declared.content() != Shape.Content.TEXT)
            .orElse(new Shape(new StructType(), List.of(), Shape.Content.TEXT, false));
    ZoneId zone = pipeline.timezone();
    if (stage.from() instanceof Ingest.Folder files) {
      return new Rules(
          stage.format(),
          shape,
          new TimeFormats(
              zone, files.dateFormat().orElse(null), files.timestampFormat().orElse(null)),
          files.encoding().name(),
          files.delimiter().orElse(null),
          files.decimalMark().orElse(null),
          files.nulls());
    }
    return new Rules(
        stage.format(), shape, TimeFormats.in(zone), UTF_8.name(), null, null, List.of());
  }

  /** Refuses columns that the format can never fill. */
  public void check(Ingest stage) {
    List<StructField> fields = List.of(shape.columns().fields());
    Predicate<StructField> line = field -> field.name().equals(TextReader.COLUMN);
    if (format == Ingest.Format.TEXT
        && !fields.isEmpty()
        && (fields.stream().noneMatch(line)
            || fields.stream().anyMatch(line.negate().and(field -> !field.nullable())))) {
      throw stage.mistake(
          "from.format",
          "text gives one column, \"value\". Its topic needs that column, and no other that is a key"
              + " or not null; or else \"format: text\"");
    }
  }

  /** A short text that changes when any of the settings does. */
  public String definition() {
    return DigestUtils.sha256Hex(toString()).substring(0, 16);
  }

  /**
   * A reader of single records.
   *
   * @throws BadRecord if such records do not suit the columns
   */
  public RecordReader reader(Provenance from) {
    RecordReader reader =
        switch (format) {
          case TEXT -> new TextReader(this);
          case JSON, PARQUET -> new JsonReader(this);
          case CSV -> new CsvRowReader(this, from.requireHeader());
        };
    return new Decoding(charset(from.decoded()), reader);
  }

  /** A reader of one file's records, which must come in their order. */
  public RecordReader fileReader(Provenance from) {
    return format == Ingest.Format.CSV ? new JoinedCsv(this, from) : reader(from);
  }

  /** The character set of records, which may have been turned into UTF-8 already. */
  public Charset charset(boolean decoded) {
    return decoded ? UTF_8 : Charset.forName(encoding);
  }
}
