package dev.lakehop.benchmark.trial;

import dev.lakehop.benchmark.data.Data;
import dev.lakehop.benchmark.data.Item;
import dev.lakehop.benchmark.data.Order;
import dev.lakehop.benchmark.process.Broker;
import dev.lakehop.benchmark.process.Child;
import dev.lakehop.benchmark.process.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.commons.io.FileUtils;

/**
 * The inputs, each made when it is first wanted and then kept in a folder with the broker's data.
 */
public final class Stock {
  /** The rows in each file. */
  public static final long FILE_ROWS = 250_000;

  private final Programs programs;
  private final Broker broker;
  private final Path folder;

  public Stock(Programs programs, Broker broker, Path folder) throws IOException {
    this.programs = programs;
    this.broker = broker;
    this.folder = folder;
    broker.deleteAll(topic -> topic.startsWith(Trial.PREFIX));
    FileUtils.deleteDirectory(scratch().toFile());
  }

  Programs programs() {
    return programs;
  }

  Broker broker() {
    return broker;
  }

  /** Where trials have their folders. */
  Path scratch() {
    return folder.resolve("trials");
  }

  /** A folder of files whose names and ages are both in the order of the rows. */
  Path files(Data data, Input format) throws IOException {
    return made(
        data,
        format,
        into -> {
          if (format == Input.PARQUET) {
            String json = files(data, Input.JSON).toString();
            ProcessBuilder convert =
                programs.peer("spark", "spark.ParquetCopy", List.of(json, into.toString()));
            new Child(convert, programs.log("parquet-copy")).finish();
          } else {
            Instant now = Instant.now();
            long count = (data.rows() + FILE_ROWS - 1) / FILE_ROWS;
            LongStream.range(0, count)
                .parallel()
                .forEach(number ->
                    writeFile(data, format, into, number, now.minusSeconds(count - number)));
          }
        });
  }

  private static void writeFile(Data data, Input format, Path into, long number, Instant time) {
    Path file = into.resolve("%06d.%s".formatted(number, format.format()));
    try {
      try (Writer out = Files.newBufferedWriter(file)) {
        if (format == Input.CSV) {
          out.append(String.join(",", Order.COLUMNS)).append('\n');
        }
        long end = Math.min(data.rows(), (number + 1) * FILE_ROWS);
        for (long index = number * FILE_ROWS; index < end; index++) {
          Item item = data.item(index);
          out.append(format == Input.JSON ? item.json() : item.plain()).append('\n');
        }
      }
      Files.setLastModifiedTime(file, FileTime.from(time));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String topic(Data data) throws IOException {
    made(
        data,
        Input.TOPIC,
        _ -> {
          broker.deleteAll(data.name()::equals);
          broker.create(data.name());
          try (Sender sender = new Sender(broker, data.name(), data)) {
            sender.send(0, data.rows());
          }
        });
    return data.name();
  }

  Path table(Data data) throws IOException {
    return made(
            data,
            Input.TABLE,
            into -> {
              Job upsert = new Job("table", Input.TOPIC, List.of(Stages.UPSERT));
              try (Trial trial = new Trial(this, upsert, Contender.LAKEHOP, data)) {
                trial.drain();
                Files.move(trial.table(), into.resolve(Trial.TABLE));
              }
            })
        .resolve(Trial.TABLE);
  }

  private Path made(Data data, Input form, Maker maker) throws IOException {
    String name = data.name() + "_" + form.format();
    Path place = folder.resolve(name);
    Path done = folder.resolve(name + ".done");
    if (!Files.exists(done) || !Files.exists(place)) {
      System.err.println("Making " + name);
      Files.deleteIfExists(done);
      FileUtils.deleteDirectory(place.toFile());
      maker.fill(Files.createDirectories(place));
      Files.createFile(done);
    }
    return place;
  }

  private interface Maker {
    void fill(Path folder) throws IOException;
  }
}
