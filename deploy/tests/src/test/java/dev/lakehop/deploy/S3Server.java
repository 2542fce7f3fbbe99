package dev.lakehop.deploy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** SeaweedFS on loopback, with one bucket and one user. */
final class S3Server {
  static final String BUCKET = "shop";
  static final String SECRET = "secret-of-the-test";
  private static final String USER = "lakehop";
  private static final String REGION = "us-east-1";

  private final int port = Loopback.port();
  private final S3Client client;

  S3Server(Machine machine) {
    Path users =
        machine.write(
            "s3/users.json",
            """
            {"identities": [{"name": "%s", "actions": ["Admin", "Read", "Write", "List"],
              "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}
            """
                .formatted(USER, USER, SECRET));
    List<String> ports =
        Stream.of("master.port", "volume.port", "filer.port")
            .flatMap(name -> Stream.of(name, name + ".grpc"))
            .map(name -> "-" + name + "=" + Loopback.port())
            .toList();
    machine.start(
        "seaweedfs",
        Map.of(),
        Machine.words(
            List.of("weed", "server", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"),
            List.of("-dir=" + users.getParent(), "-master.telemetry=false"),
            List.of("-master.volumeSizeLimitMB=256", "-volume.max=32"),
            List.of("-s3", "-s3.config=" + users, "-s3.ip.bind=127.0.0.1", "-s3.port.iceberg=0"),
            List.of("-s3.port=" + port, "-s3.port.grpc=" + Loopback.port()),
            ports));
    machine.until("S3", () -> Loopback.get("127.0.0.1:" + port, "/status").statusCode() == 200);
    client =
        S3Client.builder()
            .endpointOverride(URI.create(endpoint()))
            .region(Region.of(REGION))
            .credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create(USER, SECRET)))
            .forcePathStyle(true)
            .build();
    client.createBucket(request -> request.bucket(BUCKET));
  }

  private String endpoint() {
    return "http://127.0.0.1:" + port;
  }

  /** With the endpoint, the region and the provider all named, the client asks no one else. */
  Map<String, String> sparkSettings() {
    String s3 = "spark.hadoop.fs.s3a.";
    return Map.of(
        s3 + "endpoint",
        endpoint(),
        s3 + "endpoint.region",
        REGION,
        s3 + "path.style.access",
        "true",
        s3 + "aws.credentials.provider",
        "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        s3 + "access.key",
        USER,
        s3 + "secret.key",
        SECRET);
  }

  void put(String key, String text) {
    client.putObject(request -> request.bucket(BUCKET).key(key), RequestBody.fromString(text));
  }

  /** The object's bytes, one to a character. */
  String get(String key) {
    return client.getObjectAsBytes(request -> request.bucket(BUCKET).key(key)).asString(ISO_8859_1);
  }

  List<String> keys() {
    return client.listObjectsV2Paginator(request -> request.bucket(BUCKET)).contents().stream()
        .map(S3Object::key)
        .toList();
  }
}
