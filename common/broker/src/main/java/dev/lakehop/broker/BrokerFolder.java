package dev.lakehop.broker;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * The files of one embedded broker. Two of them are locks, which the system frees however a process
 * ends: the broker holds one while it runs, and each of its users holds a share of the other.
 */
record BrokerFolder(Path root) {
  static BrokerFolder create(Path root) throws IOException {
    Files.createDirectories(
        root, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    return new BrokerFolder(root.toAbsolutePath());
  }

  FileChannel serverLock() throws IOException {
    return lockFile("server.lock");
  }

  FileChannel usersLock() throws IOException {
    return lockFile("users.lock");
  }

  /** Held by a user while it looks for the broker and starts one. */
  FileChannel startLock() throws IOException {
    return lockFile("start.lock");
  }

  /** Holds the broker's port once it serves. */
  Path portFile() {
    return root.resolve("port");
  }

  Path log() {
    return root.resolve("broker.log");
  }

  Path data() {
    return root.resolve("logs");
  }

  private FileChannel lockFile(String name) throws IOException {
    return FileChannel.open(
        root.resolve(name),
        StandardOpenOption.CREATE,
        StandardOpenOption.READ,
        StandardOpenOption.WRITE);
  }
}
