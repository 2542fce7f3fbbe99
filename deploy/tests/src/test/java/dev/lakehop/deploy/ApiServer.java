package dev.lakehop.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A real kube-apiserver with etcd, on loopback. Nothing runs the pods that it stores. */
final class ApiServer {
  static final String NAMESPACE = "shop";
  static final Path CHART = Machine.ROOT.resolve("deploy/helm/lakehop");

  private final Machine machine;
  private final int port = Loopback.port();
  private final Path admin;

  ApiServer(Machine machine) {
    this.machine = machine;
    String etcd = "http://" + Loopback.address();
    machine.start(
        "etcd",
        Map.of(),
        Machine.words(
            List.of("etcd", "--data-dir=etcd", "--unsafe-no-fsync"),
            List.of("--listen-client-urls=" + etcd, "--advertise-client-urls=" + etcd),
            "--listen-peer-urls=http://" + Loopback.address()));
    String token = UUID.randomUUID().toString();
    Path key = machine.write("accounts.key", signingKey());
    machine.start(
        "kube-apiserver",
        Map.of(),
        Machine.words(
            List.of("kube-apiserver", "--etcd-servers=" + etcd, "--cert-dir=certificates"),
            List.of("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1"),
            List.of("--secure-port=" + port, "--endpoint-reconciler-type=none"),
            List.of("--service-cluster-ip-range=10.0.0.0/24", "--authorization-mode=RBAC"),
            "--watch-cache=false",
            "--token-auth-file=" + machine.write("tokens", token + ",admin,1,system:masters\n"),
            "--service-account-issuer=" + url(),
            "--service-account-key-file=" + key,
            "--service-account-signing-key-file=" + key));
    admin = config("admin", token);
    machine.until(
        "the API server",
        () -> machine.attempt("kubectl", credentials(), "get", "--raw=/readyz").status() == 0);
    kubectl("apply", "-f", Machine.ROOT.resolve("deploy/tests/src/test/resources/cluster.yaml"));
    kubectl("wait", "--for=condition=Established", "crd", "--all");
  }

  private static String signingKey() {
    try {
      byte[] key =
          java.security.KeyPairGenerator.getInstance("RSA")
              .generateKeyPair()
              .getPrivate()
              .getEncoded();
      return "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"
          .formatted(java.util.Base64.getMimeEncoder().encodeToString(key));
    } catch (java.security.GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  String url() {
    return "https://127.0.0.1:" + port;
  }

  /** Writes a client's configuration. */
  Path config(String user, String token) {
    return machine.write(
        user + ".kubeconfig",
        """
        apiVersion: v1
        kind: Config
        current-context: test
        clusters: [{name: test, cluster: {server: "%s", certificate-authority: "%s"}}]
        users: [{name: test, user: {token: "%s"}}]
        contexts: [{name: test, context: {cluster: test, user: test, namespace: %s}}]
        """
            .formatted(
                url(), machine.folder().resolve("certificates/apiserver.crt"), token, NAMESPACE));
  }

  private List<String> credentials() {
    return List.of("--kubeconfig=" + admin, "--cache-dir=kube-cache");
  }

  String kubectl(Object... arguments) {
    return machine.run("kubectl", credentials(), "--warnings-as-errors", Machine.words(arguments));
  }

  List<JsonNode> all(String kind) {
    return Documents.elements(Documents.json(kubectl("get", kind, "-o", "json")).get("items"))
        .toList();
  }

  /**
   * Renders the chart as release "shop", and applies it. Unknown fields and warnings are errors.
   */
  void applyChart(Object... options) {
    String rendered =
        machine.run(
            List.of("helm", "template", "shop", CHART, "--namespace", NAMESPACE),
            List.of("--api-versions", "monitoring.coreos.com/v1"),
            Machine.words(options));
    kubectl(
        "apply", "--server-side", "--validate=strict", "-f", machine.write("chart.yaml", rendered));
  }
}
