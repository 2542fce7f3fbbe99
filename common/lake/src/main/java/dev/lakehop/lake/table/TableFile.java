package dev.lakehop.lake.table;

import dev.lakehop.pipeline.LakehopException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hudi.common.model.DeleteRecord;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.table.log.HoodieLogFileReader;
import org.apache.hudi.common.table.log.block.HoodieDeleteBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock.HeaderMetadataType;
import org.apache.hudi.common.table.log.block.HoodieLogBlock.HoodieLogBlockContentLocation;
import org.apache.hudi.common.table.log.block.HoodieParquetDataBlock;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.hudi.hadoop.fs.inline.InLineFileSystem;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.hadoop.HoodieHadoopStorage;
import org.apache.hudi.storage.inline.InLineFSUtils;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * One base or log file of Lakehop's writer, read as it is, with no merging. A key is in it at most
 * once: as a row, as deleted, or as moved.
 *
 * @param parquet where its rows are, for {@link ParquetRows}
 * @param deleted the {@link RecordKeys} of the rows that it removes from the table
 * @param moved those of the rows that leave its partition, which the same commit writes elsewhere
 */
public record TableFile(List<Path> parquet, List<UTF8String> deleted, List<UTF8String> moved) {
  /** The {@code BLOCK_IDENTIFIER} of a delete block whose keys have moved. */
  public static final String MOVED = "moved";

  private static final int BUFFER_BYTES = 64 << 10;

  /** Reads the file's layout and its deletes. The path must have a scheme. */
  public static TableFile open(Configuration hadoop, Path file) {
    if (file.getName().endsWith(".parquet")) {
      return new TableFile(List.of(file), List.of(), List.of());
    }
    TableFile log = new TableFile(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    StoragePath path = HadoopFSUtils.convertToStoragePath(file);
    try (HoodieLogFileReader blocks =
        new HoodieLogFileReader(
            new HoodieHadoopStorage(file.getFileSystem(hadoop)),
            new HoodieLogFile(path),
            null,
            BUFFER_BYTES)) {
      blocks.forEachRemaining(block -> log.add(path, block));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return log;
  }

  /**
   * A copy of the settings with which the {@link #parquet} paths inside a log file can be opened.
   */
  public static JobConf readable(Configuration hadoop) {
    JobConf settings = new JobConf(hadoop);
    settings.set("fs.inlinefs.impl", InLineFileSystem.class.getName());
    settings.setBoolean("fs.inlinefs.impl.disable.cache", true);
    return settings;
  }

  private void add(StoragePath file, HoodieLogBlock block) {
    if (block instanceof HoodieDeleteBlock deletes) {
      String kind = block.getLogBlockHeader().get(HeaderMetadataType.BLOCK_IDENTIFIER);
      for (DeleteRecord record : deletes.getRecordsToDelete()) {
        (MOVED.equals(kind) ? moved : deleted).add(UTF8String.fromString(record.getRecordKey()));
      }
    } else if (block instanceof HoodieParquetDataBlock) {
      HoodieLogBlockContentLocation at = block.getBlockContentLocation().get();
      parquet.add(
          HadoopFSUtils.convertToHadoopPath(
              InLineFSUtils.getInlineFilePath(
                  file,
                  file.toUri().getScheme(),
                  at.getContentPositionInLogFile(),
                  at.getBlockSize())));
    } else {
      throw new LakehopException("the file %s is damaged".formatted(file));
    }
  }
}
