package io.rolecall.config.yaml;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** What an unquoted word means in YAML 1.1, which is the version that Helm and kubectl read. */
public final class Yaml11 {
    private static final Set<String> TRUE =
            Set.of("y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON");
    private static final Set<String> FALSE =
            Set.of("n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF");
    private static final Set<String> NULL = Set.of("", "~", "null", "Null", "NULL");
    private static final int LONGEST_NUMBER = 100;

    private Yaml11() {}

    public static Optional<Boolean> asBoolean(String word) {
        return TRUE.contains(word) || FALSE.contains(word) ? Optional.of(TRUE.contains(word)) : Optional.empty();
    }

    public static boolean isNull(String word) {
        return NULL.contains(word);
    }

    /** A number may be decimal, hexadecimal, octal or binary, and may have underscores between its digits. */
    public static Optional<BigDecimal> asNumber(String word) {
        String digits = word.startsWith("_") || word.length() > LONGEST_NUMBER ? "" : word.replace("_", "");
        if (digits.matches("[-+]?0([xX][0-9a-fA-F]+|[oO]?[0-7]+|[bB][01]+)")) {
            int radix = digits.matches("[-+]?0[xX].*") ? 16 : digits.matches("[-+]?0[bB].*") ? 2 : 8;
            return Optional.of(new BigDecimal(new BigInteger(digits.replaceFirst("0[xXoObB]?", ""), radix)));
        }
        return digits.matches("[-+]?(\\.[0-9]+|[0-9]+(\\.[0-9]*)?)([eE][-+]?[0-9]{1,2})?")
                ? Optional.of(new BigDecimal(digits).stripTrailingZeros())
                : Optional.empty();
    }

    static JsonNode asJson(String word) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        return isNull(word)
                ? nodes.nullNode()
                : asBoolean(word)
                        .<JsonNode>map(nodes::booleanNode)
                        .or(() ->
                                asNumber(word).map(number -> nodes.numberNode(new BigDecimal(number.toPlainString()))))
                        .orElseGet(() -> nodes.stringNode(word));
    }
}
