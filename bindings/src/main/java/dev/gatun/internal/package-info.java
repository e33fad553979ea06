/** What the exported packages share, and nobody else should use. */
@NullMarked
package dev.gatun.internal;

import org.jspecify.annotations.NullMarked;
