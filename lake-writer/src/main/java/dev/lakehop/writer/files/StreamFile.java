package dev.lakehop.writer.files;

import com.google.common.io.CountingOutputStream;
import java.io.OutputStream;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** An open stream, as the file that Parquet writes to. */
public final class StreamFile implements OutputFile {
  private final CountingOutputStream out;

  public StreamFile(OutputStream out) {
    this.out = new CountingOutputStream(out);
  }

  public long bytes() {
    return out.getCount();
  }

  @Override
  public PositionOutputStream create(long blockSizeHint) {
    return new DelegatingPositionOutputStream(out) {
      @Override
      public long getPos() {
        return bytes();
      }
    };
  }

  @Override
  public PositionOutputStream createOrOverwrite(long blockSizeHint) {
    return create(blockSizeHint);
  }

  @Override
  public boolean supportsBlockSize() {
    return false;
  }

  @Override
  public long defaultBlockSize() {
    return 0;
  }
}
