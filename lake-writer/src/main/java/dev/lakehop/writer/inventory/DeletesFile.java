package dev.lakehop.writer.inventory;

import dev.lakehop.writer.change.Shard;
import java.io.Serializable;
import java.util.List;

/**
 * A file of remembered deletes.
 *
 * @param replaces the paths of the earlier files that were merged into it
 */
public record DeletesFile(String path, Shard shard, long entries, List<String> replaces)
    implements Serializable {}
