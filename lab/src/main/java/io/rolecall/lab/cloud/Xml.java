package io.rolecall.lab.cloud;

import io.rolecall.lab.http.Reply;

/** The XML of AWS's query APIs. */
final class Xml {
    private Xml() {}

    static Reply reply(String action, String content) {
        return Reply.of(
                200,
                "text/xml",
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" + element(action + "Response", content));
    }

    static String text(String name, String text) {
        return element(name, text.replace("&", "&amp;").replace("<", "&lt;"));
    }

    static String element(String name, String content) {
        return content.isEmpty() ? "<" + name + "/>" : "<" + name + ">" + content + "</" + name + ">";
    }
}
