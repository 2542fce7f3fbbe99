package dev.lakehop.ingest.socket;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.Stage;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;

/** The server's side of TLS. The JDK cannot read a key in PEM, so Kafka's client library does. */
final class TlsServer {
  private final SSLSocketFactory sockets;
  private final boolean needsClientCertificate;

  TlsServer(Ingest.Tls files, Stage stage) {
    needsClientCertificate = files.clientCa().isPresent();
    Map<String, String> settings = new HashMap<>();
    settings.put(SslConfigs.SSL_KEYSTORE_TYPE_CONFIG, "PEM");
    settings.put(
        SslConfigs.SSL_KEYSTORE_CERTIFICATE_CHAIN_CONFIG, read(files.certificate(), stage));
    settings.put(SslConfigs.SSL_KEYSTORE_KEY_CONFIG, read(files.key(), stage));
    files
        .clientCa()
        .ifPresent(authorities -> {
          settings.put(SslConfigs.SSL_TRUSTSTORE_TYPE_CONFIG, "PEM");
          settings.put(SslConfigs.SSL_TRUSTSTORE_CERTIFICATES_CONFIG, read(authorities, stage));
        });
    try (DefaultSslEngineFactory factory = new DefaultSslEngineFactory()) {
      factory.configure(new ConfigDef().withClientSslSupport().parse(settings));
      sockets = factory.sslContext().getSocketFactory();
    } catch (KafkaException e) {
      throw stage.mistake(
          "from.tls",
          "the certificates must be PEM, and the key PEM in PKCS #8 with no password. Convert a key with: openssl pkcs8 -topk8 -nocrypt -in KEY");
    }
  }

  private static String read(Path file, Stage stage) {
    try {
      return new String(Files.readAllBytes(file), US_ASCII);
    } catch (IOException e) {
      throw stage.mistake("from.tls", "cannot read " + file);
    }
  }

  /** Shakes hands over a connection. */
  Socket secure(Socket plain) throws IOException {
    SSLSocket socket = (SSLSocket) sockets.createSocket(plain, null, true);
    socket.setNeedClientAuth(needsClientCertificate);
    socket.startHandshake();
    return socket;
  }
}
