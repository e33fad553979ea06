package dev.gatun.solver.diagnosis.faults;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** A fault's entry in the manual. docs/findings.md and {@code explain --finding} are made from it. */
@Retention(RetentionPolicy.RUNTIME)
public @interface About {
    /** The sections of docs/findings.md. */
    enum Topic {
        LAUNCH,
        GPU,
        NETWORK,
        CONTAINER,
        MEASURED,
        CHECK,
        PROGRAM,
        TIME,
        SCRIPT,
        TRIAL
    }

    Topic topic();

    /** Whether only the commands that look at a job from outside find it. */
    boolean isOutside() default false;

    /** Where it has been seen to fire, by the marks at the top of docs/findings.md. */
    String tested();

    /** One paragraph of Markdown, whose links start from docs/. */
    String text();
}
