package io.rolecall.cloud;

import java.util.List;

/** One field of a cloud's section in the rules file. */
public sealed interface CloudOption {
    String name();

    /** The value that holds when the file does not give the field. */
    String standard();

    /** {@code true} or {@code false}. If the file gives neither, it has the standard value, which may be a third. */
    record Flag(String name, String standard) implements CloudOption {
        public Flag(String name) {
            this(name, "false");
        }
    }

    /** One of the choices, of which the first is the default. */
    record Choice(String name, List<String> choices) implements CloudOption {
        @Override
        public String standard() {
            return choices.getFirst();
        }
    }

    /** A list of some of the choices, whose order matters. The default is the first alone. Its value has commas between them. */
    record Several(String name, List<String> choices) implements CloudOption {
        @Override
        public String standard() {
            return choices.getFirst();
        }
    }
}
