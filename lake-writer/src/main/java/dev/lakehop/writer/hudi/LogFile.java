package dev.lakehop.writer.hudi;

import com.google.common.collect.Lists;
import dev.lakehop.lake.table.TableFile;
import dev.lakehop.writer.files.ParquetFile;
import dev.lakehop.writer.files.RowFile;
import dev.lakehop.writer.index.GroupChange;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.DeleteRecord;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.table.log.HoodieLogFormatWriter;
import org.apache.hudi.common.table.log.block.HoodieDeleteBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock.HeaderMetadataType;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.hadoop.HoodieHadoopStorage;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/**
 * A log file of Parquet blocks and delete blocks. Hudi frames the blocks, but the rows go straight
 * from Spark's form to Parquet, where Hudi's own handle would wrap and copy each one.
 */
final class LogFile implements RowFile {

  private static final int DELETES_PER_BLOCK = 100_000;

  private final Writing writing;
  private final Function<OutputStream, ParquetFile> blocks;
  private final GroupChange change;
  private final HoodieStorage storage;
  private final Path path;
  private final FSDataOutputStream out;
  private final ByteArrayOutputStream content = new ByteArrayOutputStream();
  private @Nullable ParquetFile block;

  LogFile(
      Writing writing,
      Function<OutputStream, ParquetFile> blocks,
      GroupChange change,
      String staged)
      throws IOException {
    this.writing = writing;
    this.blocks = blocks;
    this.change = change;
    path = writing.staging().inTable(staged);
    storage = new HoodieHadoopStorage(path.getFileSystem(writing.staging().hadoop()));
    out = new FSDataOutputStream(writing.staging().create(staged), null);
  }

  @Override
  public void write(InternalRow leading, UnsafeRow row) throws IOException {
    if (block == null) {
      block = blocks.apply(content);
    }
    block.write(leading, row);
    if (block.bytes() >= writing.format().rowGroupBytes()) {
      endBlock();
    }
  }

  @Override
  public long finish() throws IOException {
    endBlock();
    delete(change.deleted(), header());
    Map<HeaderMetadataType, String> moved = header();
    moved.put(HeaderMetadataType.BLOCK_IDENTIFIER, TableFile.MOVED);
    delete(change.moved(), moved);
    long bytes = out.getPos();
    out.close();
    return bytes;
  }

  private void endBlock() throws IOException {
    if (block != null) {
      block.finish();
      block = null;
      append(new EncodedBlock(header(), content));
      content.reset();
    }
  }

  private void delete(List<String> keys, Map<HeaderMetadataType, String> header)
      throws IOException {
    String folder = change.group().folder();
    for (List<String> some : Lists.partition(keys, DELETES_PER_BLOCK)) {
      append(
          new HoodieDeleteBlock(
              some.stream().map(key -> Pair.of(DeleteRecord.create(key, folder), -1L)).toList(),
              header));
    }
  }

  /** Hudi's writer holds a shutdown hook until it is closed, so none outlives its block. */
  private void append(HoodieLogBlock next) throws IOException {
    try (HoodieLogFormatWriter framing =
        HoodieLogFormatWriter.builder()
            .withStorage(storage)
            .withParentPath(HadoopFSUtils.convertToStoragePath(path.getParent()))
            .withLogFileId(path.getName())
            .withFileExtension(HoodieLogFile.DELTA_EXTENSION)
            .withInstantTime(writing.instant())
            .withLogVersion(HoodieLogFile.LOGFILE_BASE_VERSION)
            .withBufferSize(0)
            .withReplication((short) 1)
            .withSizeThreshold(Long.MAX_VALUE)
            .build()) {
      framing.withOutputStream(new FSDataOutputStream(CloseShieldOutputStream.wrap(out), null));
      framing.appendBlocks(List.of(next));
    }
  }

  private Map<HeaderMetadataType, String> header() {
    return new EnumMap<>(
        Map.of(
            HeaderMetadataType.INSTANT_TIME, writing.instant(),
            HeaderMetadataType.SCHEMA, writing.avro()));
  }

  private static final class EncodedBlock extends HoodieLogBlock {
    private final ByteArrayOutputStream parquet;

    EncodedBlock(Map<HeaderMetadataType, String> header, ByteArrayOutputStream parquet) {
      super(header, Map.of(), Option.empty(), Option.empty(), null, false);
      this.parquet = parquet;
    }

    @Override
    public HoodieLogBlockType getBlockType() {
      return HoodieLogBlockType.PARQUET_DATA_BLOCK;
    }

    @Override
    public ByteArrayOutputStream getContentBytes(HoodieStorage storage) {
      return parquet;
    }
  }
}
