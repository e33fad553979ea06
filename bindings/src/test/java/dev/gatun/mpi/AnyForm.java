package dev.gatun.mpi;

import dev.gatun.generated.calls.MpiCalls.Form;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.stream.IntStream;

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
                    Object made = call(target, wanted.getName(), arguments);
                    if (form == Form.PERSISTENT) {
                        try (PersistentRequest request = (PersistentRequest) made) {
                            request.start();
                            request.await();
                        }
                    } else if (made instanceof Request request) {
                        request.await();
                    }
                    return null;
                });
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
