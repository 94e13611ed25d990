package io.rolecall.cli.output;

/** How a piece of text stands out, where colour is on. */
public enum Style {
    GOOD("32"),
    BAD("31"),
    NOTICE("33"),
    HEADING("1");

    final String code;

    Style(String code) {
        this.code = code;
    }
}
