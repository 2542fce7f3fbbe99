package dev.lakehop.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;

class TlsTest extends SocketRig {
  private static final char[] PASSWORD = "password".toCharArray();

  /** Makes a key with a certificate that it has signed itself, and writes both as PEM. */
  private KeyStore identity(String name) throws Exception {
    Path file = folder.resolve(name + ".p12");
    Process keytool =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/keytool",
                "-genkeypair",
                "-keyalg",
                "EC",
                "-alias",
                name,
                "-dname",
                "CN=" + name,
                "-storepass",
                new String(PASSWORD),
                "-keystore",
                file.toString())
            .start();
    assertThat(keytool.waitFor()).isZero();
    KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD);
    pem(name + ".key", "PRIVATE KEY", store.getKey(name, PASSWORD).getEncoded());
    pem(name + ".crt", "CERTIFICATE", store.getCertificate(name).getEncoded());
    return store;
  }

  private void pem(String file, String label, byte[] content) {
    rig.write(
        file,
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(content)));
  }

  private String sendAs(KeyStore client, KeyStore server, String text)
      throws GeneralSecurityException, IOException {
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(client, PASSWORD);
    TrustManagerFactory trusted = TrustManagerFactory.getInstance("PKIX");
    trusted.init(server);
    SSLContext tls = SSLContext.getInstance("TLSv1.3");
    tls.init(keys.getKeyManagers(), trusted.getTrustManagers(), null);
    try (Socket socket =
        tls.getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), port)) {
      return send(socket, text);
    }
  }

  @Test
  void onlyASenderWithATrustedCertificateGetsItsLinesIn() throws Exception {
    KeyStore server = identity("server");
    KeyStore client = identity("client");
    pipeline(
        ID, listen(", tls: {certificate: server.crt, key: server.key, client_ca: client.crt}"));
    rig.start("intake");
    assertThatThrownBy(() -> sendAs(server, server, lines(8, 9))).isInstanceOf(IOException.class);
    assertThat(sendAs(client, server, lines(0, 3))).isEqualTo("ok 3\n");
    await(() -> ids().size() >= 3 && rig.err().contains("TLS with 127.0.0.1 failed"));
    assertThat(ids()).isEqualTo(range(0, 3));
  }

  @Test
  void aKeyThatCannotBeUsedIsAMistakeThatDoesNotShowIt() {
    pem("bad.pem", "RSA PRIVATE KEY", "secret".getBytes(UTF_8));
    pipeline(ID, listen(", tls: {certificate: bad.pem, key: bad.pem}"));
    assertThatThrownBy(() -> rig.start("intake"))
        .hasMessageContaining("PKCS #8")
        .hasMessageNotContaining("c2VjcmV0");
  }
}
