package dev.lakehop.writer.index;

import dev.lakehop.writer.change.Shard;
import dev.lakehop.writer.inventory.DeletesFile;
import dev.lakehop.writer.inventory.FileGroup;
import java.io.Serializable;
import java.util.List;

/**
 * The part of a table that one task of a commit needs to know.
 *
 * @param version names the last commit that the shard took part in, to tell if an index is current
 * @param groups those that may hold its keys
 */
public record ShardState(
    Shard shard, String version, List<FileGroup> groups, List<DeletesFile> deletes)
    implements Serializable {}
