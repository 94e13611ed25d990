package io.rolecall.cloud.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Prepares the XML of one of AWS's APIs for the SDK, which builds a tree of all of it and fails on any one bad character. */
final class XmlReply {
    /** A control character, as itself or as a reference. XML allows neither, but a tag's value may hold one. */
    private static final Pattern NOT_XML = Pattern.compile(
            "[\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F]|&#(?:x0*(?:[0-8bBcCeEfF]|1\\p{XDigit})|0*(?:[0-8]|1[124-9]|2[0-9]|3[01]));");

    /**
     * An instance's network interfaces and disks, which no rule can read. With an address for each pod they are most of a list of
     * instances, and parsing them would take a third of an idle controller's CPU time.
     */
    private static final List<Element> UNREAD_ELEMENTS =
            List.of(new Element("networkInterfaceSet"), new Element("blockDeviceMapping"));

    private static final byte[] CDATA = "<![CDATA[".getBytes(UTF_8);

    private static final class Element {
        final byte[] open;
        final byte[] close;

        Element(String name) {
            open = ("<" + name + ">").getBytes(UTF_8);
            close = ("</" + name + ">").getBytes(UTF_8);
        }
    }

    private XmlReply() {}

    /** One machine's tag must not make the list of all the others unreadable, so a character that XML forbids is replaced. */
    static String forTheSdk(byte[] reply) {
        String xml = withoutUnreadElements(reply);
        return mayHaveControlCharacter(xml) ? NOT_XML.matcher(xml).replaceAll("\uFFFD") : xml;
    }

    /** It works on the bytes, so that a page of many megabytes is never copied whole. */
    private static String withoutUnreadElements(byte[] xml) {
        // Outside such a section, "<" in a tag's text is always escaped, so what looks like an element is one.
        if (indexOf(CDATA, xml, 0) >= 0) {
            return new String(xml, UTF_8);
        }
        ByteArrayOutputStream kept = new ByteArrayOutputStream();
        int from = 0;
        for (int at = 0; at < xml.length; at++) {
            for (int i = 0; xml[at] == '<' && i < UNREAD_ELEMENTS.size(); i++) {
                Element element = UNREAD_ELEMENTS.get(i);
                if (isAt(element.open, xml, at)) {
                    int end = indexOf(element.close, xml, at);
                    if (end < 0) {
                        return new String(xml, UTF_8);
                    }
                    kept.write(xml, from, at - from);
                    from = end + element.close.length;
                    at = from - 1;
                }
            }
        }
        kept.write(xml, from, xml.length - from);
        return kept.toString(UTF_8);
    }

    private static int indexOf(byte[] tag, byte[] xml, int from) {
        for (int at = from; at < xml.length; at++) {
            if (xml[at] == '<' && isAt(tag, xml, at)) {
                return at;
            }
        }
        return -1;
    }

    private static boolean isAt(byte[] tag, byte[] xml, int at) {
        return at + tag.length <= xml.length
                && xml[at + 1] == tag[1]
                && Arrays.equals(tag, 0, tag.length, xml, at, at + tag.length);
    }

    /** This is many times as fast as running the pattern over every reply. */
    private static boolean mayHaveControlCharacter(String xml) {
        for (int i = 0; i < xml.length(); i++) {
            char c = xml.charAt(i);
            if (c < ' ' && c != '\n' && c != '\r' && c != '\t') {
                return true;
            }
        }
        return xml.contains("&#");
    }
}
