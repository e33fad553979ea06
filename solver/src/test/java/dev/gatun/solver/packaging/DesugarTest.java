package dev.gatun.solver.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DesugarTest {
    /** Each kind of capture, call and conversion. The last result says whether the JVM made a lambda's class. */
    public static final class Forms implements Supplier<List<Object>> {
        private final double own = Math.sqrt(2);

        private double scaled(double value) {
            return own * value;
        }

        private static Supplier<String> constant() {
            return () -> "constant";
        }

        @Override
        public List<Object> get() {
            long wide = Long.parseLong("12345678901");
            int narrow = Integer.parseInt("7");
            List<Object> results = new ArrayList<>();
            Consumer<Object> dropsResult = results::add;
            Function<Integer, String> captures = value -> wide + " " + own + " " + narrow + " " + value;
            IntToDoubleFunction widens = this::scaled;
            Function<Integer, Double> unboxesAndWidens = this::scaled;
            BiFunction<String, Integer, Character> boxes = String::charAt;
            ToLongFunction<Optional<Integer>> unboxesErased = Optional::orElseThrow;
            Predicate<Optional<Boolean>> unboxesTruth = Optional::orElseThrow;
            ToIntFunction<Character> widensCharacter = Math::abs;
            LongSupplier ofInterface = results::size;
            Function<String, StringBuilder> constructs = StringBuilder::new;
            IntFunction<int[]> array = int[]::new;
            Function<Object, List<Object>> staticOfInterface = List::of;
            dropsResult.accept(captures.apply(3));
            results.addAll(List.of(
                    widens.applyAsDouble(3),
                    unboxesAndWidens.apply(4),
                    boxes.apply("abc", 1),
                    unboxesErased.applyAsLong(Optional.of(-5)),
                    unboxesTruth.test(Optional.of(true)),
                    widensCharacter.applyAsInt('x'),
                    ofInterface.getAsLong(),
                    constructs.apply("ab").reverse().toString(),
                    array.apply(6).length,
                    staticOfInterface.apply("one"),
                    constant().equals(constant()),
                    captures.getClass().isHidden()));
            return results;
        }
    }

    /** A spliterator of numbers looks at what else its Consumer is. */
    public static final class Consumers implements Supplier<List<String>> {
        @Override
        public List<String> get() {
            List<String> results = new ArrayList<>();
            IntConsumer plain = value -> results.add("plain " + value);
            Consumer<Integer> boxed = value -> results.add("boxed " + value);
            Arrays.spliterator(new int[] {1}).forEachRemaining(boxed);
            plain.accept(2);
            return results;
        }
    }

    /** Whether each pair of some records is equal, and their hashes. */
    public static final class Records implements Supplier<List<Object>> {
        record Empty() {}

        record All(boolean a, byte b, char c, short d, int e, long f, float g, double h, String i) {}

        @Override
        public List<Object> get() {
            List<Object> all = Arrays.asList(
                    new Empty(),
                    new Empty(),
                    null,
                    new All(true, (byte) -1, 'c', (short) 4, 5, 1L << 40, 0f, Double.NaN, "text"),
                    new All(true, (byte) -1, 'c', (short) 4, 5, 1L << 40, 0f, Double.NaN, "text"),
                    new All(false, (byte) -1, 'c', (short) 4, 5, 1L << 40, 0f, Double.NaN, "text"),
                    new All(true, (byte) -1, 'c', (short) 4, 5, 1L << 41, 0f, Double.NaN, "text"),
                    new All(true, (byte) -1, 'c', (short) 4, 5, 1L << 40, -0f, Double.NaN, "text"),
                    new All(true, (byte) -1, 'c', (short) 4, 5, 1L << 40, 0f, Double.NaN, null));
            List<Object> results = new ArrayList<>();
            for (Object one : all) {
                results.add(Objects.hashCode(one));
                all.forEach(other -> results.add(one != null && one.equals(other)));
            }
            return results;
        }
    }

    private final Map<String, byte[]> files = new HashMap<>();

    @ParameterizedTest
    @CsvSource({"false, 13", "true, 1"})
    void lambdasGiveWhatTheJvmsOwnDo(boolean sharing, int classes) throws IOException, ReflectiveOperationException {
        List<Object> expected = new Forms().get();
        assertThat(expected.set(expected.size() - 1, false)).isEqualTo(true);
        assertThat(rewritten(Forms.class, sharing).get()).isEqualTo(expected);
        assertThat(files.keySet())
                .filteredOn(name -> name.contains("Forms$$Lambda"))
                .hasSize(classes);
    }

    @Test
    void aConsumerIsNotTakenForOneOfNumbers() throws IOException, ReflectiveOperationException {
        assertThat(rewritten(Consumers.class, true).get()).isEqualTo(List.of("boxed 1", "plain 2"));
    }

    @Test
    void recordsCompareAndHashAsTheJvmsOwnDo() throws IOException, ReflectiveOperationException {
        assertThat(rewritten(Records.class, false).get()).isEqualTo(new Records().get());
        assertThat(ClassFile.of()
                        .parse(files.get(fileOf(Records.All.class.getName())))
                        .methods())
                .filteredOn(method -> method.code()
                        .orElseThrow()
                        .elementStream()
                        .anyMatch(InvokeDynamicInstruction.class::isInstance))
                .extracting(method -> method.methodName().stringValue())
                .containsExactly("toString");
    }

    private Supplier<?> rewritten(Class<?> example, boolean sharing) throws IOException, ReflectiveOperationException {
        for (Class<?> type : DesugarTest.class.getNestMembers()) {
            try (InputStream in = ClassLoader.getSystemResourceAsStream(fileOf(type.getName()))) {
                files.put(fileOf(type.getName()), in.readAllBytes());
            }
        }
        Desugar.rewrite(files, _ -> sharing);
        ClassLoader loader = new ClassLoader(ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                byte[] bytes = files.get(fileOf(name));
                return bytes == null ? super.findClass(name) : defineClass(name, bytes, 0, bytes.length);
            }
        };
        return (Supplier<?>)
                loader.loadClass(example.getName()).getConstructor().newInstance();
    }

    private static String fileOf(String name) {
        return name.replace('.', '/') + ".class";
    }
}
