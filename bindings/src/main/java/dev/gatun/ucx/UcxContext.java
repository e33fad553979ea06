package dev.gatun.ucx;

import dev.gatun.generated.ucx.UcxH;
import dev.gatun.generated.ucx.ucp_context_attr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/**
 * A snapshot of a UCP context.
 *
 * @param name what its maker or UCX called it
 * @param knowsCuda whether it can tell CUDA memory from host memory; empty if UCX is too old to say
 * @param endpoints those of its busiest worker
 */
public record UcxContext(String name, Optional<Boolean> knowsCuda, List<EndpointInfo> endpoints) {
    static Optional<Boolean> knowsCuda(MemorySegment context) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attributes = Structs.zeroed(arena);
            ucp_context_attr.field_mask(attributes, UcxH.UCP_ATTR_FIELD_MEMORY_TYPES());
            UcxException.check("ucp_context_query", UcxH.ucp_context_query(context, attributes));
            long types = ucp_context_attr.memory_types(attributes);
            return types == 0 ? Optional.empty() : Optional.of((types >> UcxH.UCS_MEMORY_TYPE_CUDA() & 1) != 0);
        }
    }
}
