package dev.gatun.ucx;

import dev.gatun.generated.ucx.UcxH;
import dev.gatun.generated.ucx.ucp_request_param_t;
import dev.gatun.generated.ucx.ucp_tag_recv_info;
import dev.gatun.internal.Memory;
import dev.gatun.internal.Structs;
import dev.gatun.internal.Transfer;
import dev.gatun.mpi.Communicator;
import dev.gatun.mpi.PersistentRequest;
import dev.gatun.mpi.Slice;
import dev.gatun.mpi.Status;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/** A tagged send, or with no endpoint a receive. */
final class TagRequest extends Transfer implements PersistentRequest {
    private static final long WHOLE_TAG = -1;

    private final Worker worker;
    private final MemorySegment endpoint;
    private final MemorySegment data;
    private final long byteSize;
    private final long tag;
    private final MemorySegment params = Structs.zeroed(Arena.ofAuto());
    private final MemorySegment info = Structs.zeroed(Arena.ofAuto());
    private boolean received;

    /** UCX's request, or 0 if the transfer completed at once. */
    private long inFlight;

    TagRequest(Worker worker, MemorySegment endpoint, Slice data, long tag) {
        boolean onDevice = data.buffer().isOnDevice();
        if (onDevice && !worker.knowsCuda().orElse(false)) {
            throw new IllegalArgumentException(
                    "this UCX does not know CUDA memory, and would crash on a device buffer");
        }
        if (data.type().size() != data.type().extent()) {
            throw new IllegalArgumentException("UCX sends plain bytes, and " + data.type() + " has gaps");
        }
        super(List.of(Memory.of(data.buffer()).hold()), false);
        this.worker = worker;
        this.endpoint = endpoint;
        this.data = MemorySegment.ofAddress(data.address());
        this.byteSize = data.byteSize();
        this.tag = tag;
        // Saves UCX from asking the driver about every message. A receive that completed at once would not tell its
        // length.
        ucp_request_param_t.op_attr_mask(
                params, UcxH.UCP_OP_ATTR_FIELD_MEMORY_TYPE() | (receives() ? UcxH.UCP_OP_ATTR_FLAG_NO_IMM_CMPL() : 0));
        ucp_request_param_t.memory_type(params, onDevice ? UcxH.UCS_MEMORY_TYPE_CUDA() : UcxH.UCS_MEMORY_TYPE_HOST());
    }

    @Override
    protected void enter() {
        worker.requireUsable();
    }

    @Override
    protected void begin() {
        received = false;
        long result = receives()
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
        if (inFlight == 0) {
            return true;
        }
        int status;
        do {
            worker.progress();
            status = receives()
                    ? UcxH.ucp_tag_recv_request_test(MemorySegment.ofAddress(inFlight), info)
                    : UcxH.ucp_request_check_status(MemorySegment.ofAddress(inFlight));
        } while (block && status == UcxH.UCS_INPROGRESS());
        if (status == UcxH.UCS_INPROGRESS()) {
            return false;
        }
        UcxH.ucp_request_free(MemorySegment.ofAddress(inFlight));
        inFlight = 0;
        received = receives() && status == UcxH.UCS_OK();
        if (status != UcxH.UCS_ERR_CANCELED()) {
            UcxException.check(call(), status);
        }
        return true;
    }

    @Override
    protected void askToCancel() {
        if (receives() && inFlight != 0) {
            UcxH.ucp_request_cancel(worker.handle(), MemorySegment.ofAddress(inFlight));
        }
    }

    @Override
    public Optional<Status> status() {
        requireNotPending();
        return received
                ? Optional.of(new Status(Communicator.NO_RANK, Communicator.ANY_TAG, ucp_tag_recv_info.length(info)))
                : Optional.empty();
    }

    @Override
    protected void free() {}

    @Override
    protected boolean isOrphaned() {
        return worker.isClosed();
    }

    private boolean receives() {
        return endpoint.address() == 0;
    }

    private String call() {
        return receives() ? "ucp_tag_recv_nbx" : "ucp_tag_send_nbx";
    }
}
