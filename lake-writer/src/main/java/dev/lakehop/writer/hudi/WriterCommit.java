package dev.lakehop.writer.hudi;

import dev.lakehop.streaming.ledger.Json;
import dev.lakehop.streaming.topic.TopicPosition;
import dev.lakehop.writer.design.Layout;
import dev.lakehop.writer.inventory.DeletesFile;
import dev.lakehop.writer.inventory.GroupWrite;
import dev.lakehop.writer.publish.Formats;
import java.util.List;
import java.util.Optional;
import org.apache.hudi.common.model.HoodieCommitMetadata;

/** What the writer records in each commit for itself, beside the {@link OwnCommit} for readers. */
record WriterCommit(
    int format,
    Layout layout,
    TopicPosition position,
    List<GroupWrite> writes,
    List<DeletesFile> deletes) {
  static final String ENTRY = "lakehop.writer";
  static final int FORMAT = 1;

  static Optional<WriterCommit> of(HoodieCommitMetadata commit) {
    Optional<WriterCommit> found =
        Optional.ofNullable(commit.getMetadata(ENTRY))
            .map(json -> Json.read(json, WriterCommit.class));
    found.ifPresent(own -> Formats.require(own.format(), FORMAT));
    return found;
  }
}
