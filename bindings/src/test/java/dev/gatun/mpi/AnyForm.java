package dev.gatun.mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.generated.calls.MpiCalls.Form;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The collectives, each run to its end in a chosen form, so that one suite checks all three. */
interface AnyForm {
    void barrier();

    void broadcast(Data data, int root);

    void reduce(Data from, Data to, Operation op, int root);

    void allReduce(Data from, Data to, Operation op);

    void scan(Data from, Data to, Operation op);

    void exclusiveScan(Data from, Data to, Operation op);

    void reduceScatter(Data from, Data to, Operation op);

    void reduceScatter(Data from, Parts parts, Data to, Operation op);

    void gather(Data from, Data to, int root);

    void gather(Data from, Data to, Parts parts, int root);

    void scatter(Data from, Data to, int root);

    void scatter(Data from, Parts parts, Data to, int root);

    void allGather(Data from, Data to);

    void allGather(Data from, Data to, Parts parts);

    void allToAll(Data from, Data to);

    void allToAll(Data from, Parts fromParts, Data to, Parts toParts);

    void allToAll(List<Slice> from, List<Slice> to);

    void neighbourAllGather(Data from, Data to);

    void neighbourAllGather(Data from, Data to, Parts parts);

    void neighbourAllToAll(Data from, Data to);

    void neighbourAllToAll(Data from, Parts fromParts, Data to, Parts toParts);

    void neighbourAllToAll(List<Slice> from, List<Slice> to);

    static List<Form> formsOf(Mpi mpi) {
        return mpi.libraryVersion().startsWith("Open MPI v4")
                ? List.of(Form.BLOCKING, Form.NON_BLOCKING)
                : List.of(Form.values());
    }

    static AnyForm of(Communicator all, Form form) {
        Object target = switch (form) {
            case BLOCKING -> all;
            case NON_BLOCKING -> all.nonBlocking();
            case PERSISTENT -> all.persistent();
        };
        return (AnyForm) Proxy.newProxyInstance(
                AnyForm.class.getClassLoader(), new Class<?>[] {AnyForm.class}, (_, wanted, given) -> {
                    Object[] arguments = given == null ? new Object[0] : given;
                    if (form == Form.PERSISTENT) {
                        startTwice(target, wanted.getName(), arguments);
                    } else if (call(target, wanted.getName(), arguments) instanceof Request request) {
                        request.await();
                    }
                    return null;
                });
    }

    /** It is prepared, and first started, on other numbers than those that count. */
    private static void startTwice(Object target, String name, Object[] arguments) throws Throwable {
        Map<MemorySegment, byte[]> contents = new HashMap<>();
        Stream.of(arguments)
                .<Object>flatMap(argument -> argument instanceof List<?> list ? list.stream() : Stream.of(argument))
                .filter(Slice.class::isInstance)
                .map(slice -> ((HostBuffer) ((Slice) slice).buffer()).segment())
                .forEach(memory -> contents.put(memory, memory.toArray(JAVA_BYTE)));
        contents.keySet().forEach(memory -> memory.fill((byte) 0));
        try (PersistentRequest request = (PersistentRequest) call(target, name, arguments)) {
            request.start();
            try {
                request.await();
            } catch (MpiException e) {
                assertThat(e).hasMessageContaining("planted");
            }
            contents.forEach((memory, bytes) -> memory.copyFrom(MemorySegment.ofArray(bytes)));
            request.start();
            request.await();
        }
    }

    private static Object call(Object target, String name, Object[] arguments) throws Throwable {
        for (var method : target.getClass().getMethods()) {
            Class<?>[] types = method.getParameterTypes();
            if (method.getName().equals(name)
                    && types.length == arguments.length
                    && IntStream.range(0, types.length)
                            .allMatch(i -> types[i].isPrimitive() || types[i].isInstance(arguments[i]))) {
                try {
                    return method.invoke(target, arguments);
                } catch (InvocationTargetException e) {
                    throw e.getCause();
                }
            }
        }
        throw new AssertionError("no " + name);
    }
}
