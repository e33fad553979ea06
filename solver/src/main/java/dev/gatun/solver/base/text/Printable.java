package dev.gatun.solver.base.text;

/** Lines that are laid out once it is known where they go. They have escaped any text from outside. */
@FunctionalInterface
public interface Printable {
    /** Empty if there is nothing to print. */
    String on(Terminal terminal);

    /** One line, the same everywhere. */
    static Printable line(String text) {
        return _ -> Text.printable(text);
    }
}
