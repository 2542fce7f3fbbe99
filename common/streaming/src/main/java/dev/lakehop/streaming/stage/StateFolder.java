package dev.lakehop.streaming.stage;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Optional;

/** A stage's folder on a local disk: its owner's alone, and used by one copy at a time. */
final class StateFolder {
  private StateFolder() {}

  /** Waits until a fenced copy on this machine has let go of the folder, and of its ports. */
  static AutoCloseable lock(StageContext context) throws IOException {
    Optional<Path> folder = context.folder().local();
    if (folder.isEmpty()) {
      return () -> {};
    }
    Files.createDirectories(
        folder.get(),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    FileChannel file =
        FileChannel.open(
            folder.get().resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    for (int tries = 1; !tryLock(file); tries++) {
      if (context.controls().stopping()) {
        file.close();
        throw new NothingToDo("its folder");
      }
      if (tries == 50) {
        context.say("waiting for an earlier copy to end");
      }
      context.controls().sleep(Duration.ofMillis(100));
    }
    return file;
  }

  private static boolean tryLock(FileChannel file) throws IOException {
    try {
      return file.tryLock() != null;
    } catch (OverlappingFileLockException heldInThisJvm) {
      return false;
    }
  }
}
