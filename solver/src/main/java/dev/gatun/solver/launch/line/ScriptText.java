package dev.gatun.solver.launch.line;

/** A script, cut into its commands and directives once for all who read it. */
public final class ScriptText {
    /** As it was saved, with any flaws. */
    final String typed;

    final ShellText shell;
    final Directives directives;

    public ScriptText(String typed) {
        this.typed = typed;
        shell = ShellText.of(SavedText.normalised(typed), true);
        directives = new Directives(shell);
    }
}
