/**
 * UCX: {@link dev.gatun.ucx.Ucx#transportsOf} tells which transports a program's MPI really selected, and a
 * {@link dev.gatun.ucx.Worker} sends tagged messages of the program's own. What UCX refuses is a
 * {@link dev.gatun.ucx.UcxException}.
 */
@NullMarked
package dev.gatun.ucx;

import org.jspecify.annotations.NullMarked;
