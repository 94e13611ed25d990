package io.rolecall.lab.cloud;

import java.net.URI;
import java.util.Map;

/** One machine's view of a cloud. */
public interface FakeCloud extends AutoCloseable {

    /** The machine's own tags, which may be edited at any time. */
    Map<String, String> tags();

    /** Where its metadata service and APIs are. */
    URI uri();

    /** The machine's DMI attributes. */
    Map<String, String> dmi();

    String providerId();

    @Override
    void close();
}
