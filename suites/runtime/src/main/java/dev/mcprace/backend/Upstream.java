package dev.mcprace.backend;

import dev.mcprace.transport.HttpListener;
import okhttp3.Headers;
import okio.ByteString;

/** What answers the requests that a server sends to an API. */
interface Upstream {
    record Answer(int status, Headers headers, ByteString body) {
        static Answer of(int status, String text) {
            return new Answer(status, Headers.of(), ByteString.encodeUtf8(text));
        }
    }

    /** What the server is to put before its paths. */
    String basePath();

    /** With this body in place of the request's own. */
    Answer answer(HttpListener.Request request, byte[] body);
}
