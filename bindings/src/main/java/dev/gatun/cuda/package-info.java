/** NVIDIA GPUs through the driver API. Start at {@link dev.gatun.cuda.Cuda}. */
@NullMarked
package dev.gatun.cuda;

import org.jspecify.annotations.NullMarked;
