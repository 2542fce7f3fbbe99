package dev.lakehop.streaming.page;

import static java.util.stream.Collectors.joining;

import dev.lakehop.streaming.host.Terminal;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;

/** Markup. The only way for other text to get in is {@link #of}, which escapes it. */
record Html(String markup) {

  /** Fills in a template. Each value is text unless it is {@code Html}. */
  static Html of(String template, Object... values) {
    Object[] safe =
        Stream.of(values)
            .map(value -> value instanceof Html html ? html.markup() : escape(value.toString()))
            .toArray();
    return new Html(String.format(Locale.ROOT, template, safe));
  }

  static Html join(Stream<Html> parts) {
    return new Html(parts.map(Html::markup).collect(joining("\n")));
  }

  static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  private static String escape(String text) {
    return StringEscapeUtils.escapeHtml4(Terminal.harmless(text)).replace("'", "&#39;");
  }
}
