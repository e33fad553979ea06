package dev.gatun.ucx;

import java.util.List;

/**
 * A snapshot of a UCP context.
 *
 * @param name what its maker or UCX called it
 * @param endpoints those of its busiest worker
 */
public record UcxContext(String name, List<EndpointInfo> endpoints) {}
