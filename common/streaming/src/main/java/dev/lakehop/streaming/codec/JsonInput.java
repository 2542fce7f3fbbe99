package dev.lakehop.streaming.codec;

import org.jspecify.annotations.Nullable;

/**
 * What the readers of one record share.
 *
 * @param respelling null unless the record is to be passed on in the standard spelling
 */
record JsonInput(JsonScanner scanner, TimeFormats formats, @Nullable Respelling respelling) {}
