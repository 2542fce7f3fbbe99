package dev.lakehop.writer.files;

import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.bitpacking.BytePacker;
import org.apache.parquet.column.values.bitpacking.Packer;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Encodes the pages of one nullable top-level column of a row group, with a dictionary while that
 * pays.
 */
@SuppressWarnings(
    "deprecation") // Version 1 pages, which every reader knows, name their encoding so.
final class ColumnPages {
  private static final Set<PrimitiveTypeName> ALWAYS_PLAIN =
      Set.of(PrimitiveTypeName.BOOLEAN, PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY);

  private final ColumnDescriptor column;
  private final PageWriter out;
  private final int mostRows;
  private final int mostBytes;
  private final int mostDictionaryBytes;
  private final Dictionary dictionary = new Dictionary();
  private boolean numbering;

  ColumnPages(ColumnDescriptor column, ParquetProperties properties, PageWriter out) {
    this.column = column;
    this.out = out;
    mostRows = properties.getPageRowCountLimit();
    mostBytes = properties.getPageSizeThreshold();
    mostDictionaryBytes = properties.getDictionaryPageSizeThreshold();
    numbering =
        properties.isDictionaryEnabled(column)
            && !ALWAYS_PLAIN.contains(column.getPrimitiveType().getPrimitiveTypeName());
  }

  boolean isFull(int rows, Values values) {
    return rows >= mostRows || values.bytes() >= mostBytes;
  }

  long bytes() {
    return out.getMemSize() + dictionary.entries().bytes();
  }

  void write(int rows, BitSet nulls, Values values, Statistics<?> statistics) throws IOException {
    BytesInput levels =
        nulls.isEmpty() ? run(rows, 1) : packedRun(1, array(rows, row -> nulls.get(row) ? 0 : 1));
    Optional<BytesInput> numbered = numbering ? numbered(values) : Optional.empty();
    BytesInput content =
        column.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.BOOLEAN
            ? packed(1, array(values.size(), values::bit))
            : numbered.orElseGet(values::plain);
    write(rows, levels, content, numbered.isPresent(), statistics);
  }

  /** Writes a whole column that is null, or has the same string, in every row. */
  void writeConstant(int rows, Optional<String> text) throws IOException {
    Statistics<?> statistics = Statistics.createStats(column.getPrimitiveType());
    if (text.isEmpty()) {
      statistics.incrementNumNulls(rows);
      write(rows, run(rows, 0), BytesInput.empty(), false, statistics);
    } else {
      UTF8String value = UTF8String.fromString(text.get());
      dictionary.entries().add(value.getBaseObject(), value.getBaseOffset(), value.numBytes());
      statistics.updateStats(Binary.fromString(text.get()));
      write(rows, run(rows, 1), BytesInput.concat(oneByte(1), run(rows, 0)), true, statistics);
    }
    finish();
  }

  private void write(
      int rows, BytesInput levels, BytesInput content, boolean numbered, Statistics<?> statistics)
      throws IOException {
    out.writePage(
        BytesInput.concat(BytesInput.fromInt((int) levels.size()), levels, content),
        rows,
        rows,
        statistics,
        Encoding.RLE,
        Encoding.RLE,
        numbered ? Encoding.PLAIN_DICTIONARY : Encoding.PLAIN);
  }

  /**
   * Nothing, from then on, if the dictionary has grown too large or its first page saves nothing.
   */
  private Optional<BytesInput> numbered(Values values) {
    Values entries = dictionary.entries();
    int before = entries.size();
    int[] numbers = new int[inEights(values.size())];
    boolean found = dictionary.number(values, numbers);
    int width = Math.max(1, BytesUtils.getWidthFromMaxInt(entries.size() - 1));
    boolean saves = entries.bytes() + (long) values.size() * width / Byte.SIZE < values.bytes();
    numbering = found && entries.bytes() <= mostDictionaryBytes && (before > 0 || saves);
    if (!numbering) {
      entries.truncate(before);
      return Optional.empty();
    }
    return Optional.of(BytesInput.concat(oneByte(width), packedRun(width, numbers)));
  }

  void finish() throws IOException {
    Values entries = dictionary.entries();
    if (entries.size() > 0) {
      out.writeDictionaryPage(
          new DictionaryPage(entries.plain(), entries.size(), Encoding.PLAIN_DICTIONARY));
    }
  }

  private static BytesInput run(int count, int bit) {
    return BytesInput.concat(BytesInput.fromUnsignedVarInt(count << 1), oneByte(bit));
  }

  private static BytesInput packedRun(int width, int[] numbers) {
    return BytesInput.concat(
        BytesInput.fromUnsignedVarInt(((numbers.length / 8) << 1) | 1), packed(width, numbers));
  }

  private static BytesInput packed(int width, int[] numbers) {
    BytePacker packer = Packer.LITTLE_ENDIAN.newBytePacker(width);
    byte[] bits = new byte[numbers.length / 8 * width];
    for (int eight = 0; eight < numbers.length / 8; eight++) {
      packer.pack8Values(numbers, eight * 8, bits, eight * width);
    }
    return BytesInput.from(bits);
  }

  private static int[] array(int count, IntUnaryOperator number) {
    int[] numbers = new int[inEights(count)];
    Arrays.setAll(numbers, place -> place < count ? number.applyAsInt(place) : 0);
    return numbers;
  }

  /** Numbers are packed eight at a time. */
  private static int inEights(int count) {
    return (count + 7) & -8;
  }

  private static BytesInput oneByte(int value) {
    return BytesInput.from(new byte[] {(byte) value});
  }
}
