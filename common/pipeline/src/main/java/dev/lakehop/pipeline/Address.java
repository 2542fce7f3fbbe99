package dev.lakehop.pipeline;

import java.net.InetSocketAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A {@code HOST:PORT}. With the host left out, it is loopback. */
public record Address(String host, int port) {
  private static final Pattern FORM =
      Pattern.compile("(?:(?:\\[([0-9A-Fa-f:.]+)]|([^:\\s]*)):)?(\\d{1,5})");

  public static Address parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches() || Integer.parseInt(parts.group(3)) > 65_535) {
      throw new IllegalArgumentException(
          "\"%s\" is not an address. Write HOST:PORT, as in 127.0.0.1:9999".formatted(text));
    }
    String host = parts.group(1) != null ? parts.group(1) : parts.group(2);
    return new Address(
        host == null || host.isEmpty() ? "127.0.0.1" : host, Integer.parseInt(parts.group(3)));
  }

  public InetSocketAddress resolve() {
    return new InetSocketAddress(host, port);
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
