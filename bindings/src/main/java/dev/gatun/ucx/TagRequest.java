package dev.gatun.ucx;

import dev.gatun.generated.ucx.UcxH;
import dev.gatun.generated.ucx.ucp_request_param_t;
import dev.gatun.mpi.Request;
import dev.gatun.mpi.Slice;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A tagged send, or with no endpoint a receive. */
final class TagRequest extends Request {
    private static final long WHOLE_TAG = -1;

    private final Worker worker;
    private final MemorySegment endpoint;
    private final MemorySegment data;
    private final long byteSize;
    private final long tag;
    private final MemorySegment params = Structs.zeroed(Arena.ofAuto());
    /** UCX's request, or 0 if the transfer completed at once. */
    private long inFlight;

    TagRequest(Worker worker, MemorySegment endpoint, Slice data, long tag) {
        boolean onDevice = data.buffer().isOnDevice();
        if (onDevice && !worker.knowsCuda().orElse(false)) {
            throw new IllegalArgumentException(
                    "this UCX does not know CUDA memory, and would crash on a device buffer");
        }
        super(data.buffer());
        this.worker = worker;
        this.endpoint = endpoint;
        this.data = MemorySegment.ofAddress(data.address());
        this.byteSize = data.byteSize();
        this.tag = tag;
        // Saves UCX from asking the driver about every message.
        ucp_request_param_t.op_attr_mask(params, UcxH.UCP_OP_ATTR_FIELD_MEMORY_TYPE());
        ucp_request_param_t.memory_type(params, onDevice ? UcxH.UCS_MEMORY_TYPE_CUDA() : UcxH.UCS_MEMORY_TYPE_HOST());
    }

    @Override
    protected void begin() {
        worker.requireUsable();
        long result = endpoint.address() == 0
                ? UcxH.ucp_tag_recv_nbx(worker.handle(), data, byteSize, tag, WHOLE_TAG, params)
                        .address()
                : UcxH.ucp_tag_send_nbx(endpoint, data, byteSize, tag, params).address();
        if (result < 0 && result >= UcxH.UCS_ERR_LAST()) {
            UcxException.check(call(), (int) result);
        }
        inFlight = result;
    }

    @Override
    protected boolean complete(boolean block) {
        worker.requireUsable();
        if (inFlight == 0) {
            return true;
        }
        int status;
        do {
            worker.progress();
            status = UcxH.ucp_request_check_status(MemorySegment.ofAddress(inFlight));
        } while (block && status == UcxH.UCS_INPROGRESS());
        if (status == UcxH.UCS_INPROGRESS()) {
            return false;
        }
        UcxH.ucp_request_free(MemorySegment.ofAddress(inFlight));
        inFlight = 0;
        UcxException.check(call(), status);
        return true;
    }

    @Override
    protected void free() {}

    private String call() {
        return endpoint.address() == 0 ? "ucp_tag_recv_nbx" : "ucp_tag_send_nbx";
    }
}
