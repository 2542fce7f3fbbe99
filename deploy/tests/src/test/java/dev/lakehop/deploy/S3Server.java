package dev.lakehop.deploy;

import com.amazonaws.auth.AWSStaticCredentialsProvider;
import com.amazonaws.auth.BasicAWSCredentials;
import com.amazonaws.client.builder.AwsClientBuilder.EndpointConfiguration;
import com.amazonaws.services.s3.AmazonS3;
import com.amazonaws.services.s3.AmazonS3ClientBuilder;
import com.amazonaws.services.s3.iterable.S3Objects;
import com.amazonaws.services.s3.model.S3ObjectSummary;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** SeaweedFS on loopback, with one bucket and one user. */
final class S3Server {
  static final String BUCKET = "shop";
  static final String SECRET = "secret-of-the-test";
  private static final String USER = "lakehop";
  private static final String REGION = "us-east-1";

  private final int port = Loopback.port();
  private final AmazonS3 client;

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
        AmazonS3ClientBuilder.standard()
            .withEndpointConfiguration(new EndpointConfiguration(endpoint(), REGION))
            .withCredentials(
                new AWSStaticCredentialsProvider(new BasicAWSCredentials(USER, SECRET)))
            .withPathStyleAccessEnabled(true)
            .build();
    client.createBucket(BUCKET);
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
    client.putObject(BUCKET, key, text);
  }

  String get(String key) {
    return client.getObjectAsString(BUCKET, key);
  }

  List<String> keys() {
    return StreamSupport.stream(S3Objects.inBucket(client, BUCKET).spliterator(), false)
        .map(S3ObjectSummary::getKey)
        .toList();
  }
}
