/** The few libc calls that Java lacks. For Gatun's own use: not part of the library's API. */
@NullMarked
package dev.gatun.os;

import org.jspecify.annotations.NullMarked;
