package dev.gatun.solver.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import dev.gatun.solver.Text;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Maps records to JSON and back, over Jackson's streaming core: its databind would double the program's start-up time.
 * Keys are in snake case and enum values in kebab case. An empty Optional has no key. Unknown keys are skipped and
 * missing lists and maps are empty, so that a report opens in older and newer versions alike.
 */
public final class Json {
    private static final JsonFactory FACTORY =
            JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    private Json() {}

    public static String write(Record value) {
        return write(value, false);
    }

    public static String writeIndented(Record value) {
        return write(value, true);
    }

    private static String write(Record value, boolean indent) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(text)) {
            if (indent) {
                out.setPrettyPrinter(new DefaultPrettyPrinter(Separators.createDefaultInstance()
                        .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                        .withArrayEmptySeparator("")
                        .withObjectEmptySeparator("")));
            }
            writeValue(out, value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        return text.toString();
    }

    private static void writeValue(JsonGenerator out, Object value) throws IOException, ReflectiveOperationException {
        switch (value) {
            case Record record -> {
                out.writeStartObject();
                for (RecordComponent component : record.getClass().getRecordComponents()) {
                    var accessor = component.getAccessor();
                    accessor.setAccessible(true);
                    writeField(out, key(component), accessor.invoke(record));
                }
                out.writeEndObject();
            }
            case Map<?, ?> map -> {
                out.writeStartObject();
                for (var entry : new TreeMap<Object, Object>(map).entrySet()) {
                    writeField(out, entry.getKey().toString(), entry.getValue());
                }
                out.writeEndObject();
            }
            case List<?> list -> {
                out.writeStartArray();
                for (Object item : list) {
                    writeValue(out, item);
                }
                out.writeEndArray();
            }
            case Enum<?> constant -> out.writeString(Text.name(constant));
            default -> out.writeObject(value);
        }
    }

    private static void writeField(JsonGenerator out, String key, Object value)
            throws IOException, ReflectiveOperationException {
        Optional<?> present = value instanceof Optional<?> optional ? optional : Optional.of(value);
        if (present.isPresent()) {
            out.writeFieldName(key);
            writeValue(out, present.get());
        }
    }

    /**
     * Reads a record.
     *
     * @throws IllegalArgumentException with the line and the cause, if the text does not hold one
     */
    public static <T extends Record> T read(String text, Class<T> type) {
        try (JsonParser in = FACTORY.createParser(text)) {
            in.nextToken();
            T value = type.cast(readValue(in, type));
            expect(in, in.nextToken() == null, "the end of the file");
            return value;
        } catch (JsonProcessingException e) {
            String line =
                    e.getLocation() == null ? "" : "line " + e.getLocation().getLineNr() + ": ";
            throw new IllegalArgumentException(line + e.getOriginalMessage(), e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Object readValue(JsonParser in, Type type) throws IOException {
        if (type instanceof ParameterizedType generic) {
            return readContainer(in, generic);
        }
        Class<?> plain = (Class<?>) type;
        if (plain.isRecord()) {
            return readRecord(in, plain);
        }
        if (plain == boolean.class || plain == Boolean.class) {
            return in.getBooleanValue();
        }
        if (plain == int.class || plain == Integer.class) {
            return in.getIntValue();
        }
        if (plain == long.class || plain == Long.class) {
            return in.getLongValue();
        }
        if (plain == double.class || plain == Double.class) {
            return in.getDoubleValue();
        }
        expect(in, in.hasToken(JsonToken.VALUE_STRING), "a string");
        String text = in.getText();
        if (!plain.isEnum()) {
            return text;
        }
        List<String> names = Arrays.stream(plain.getEnumConstants())
                .map(constant -> Text.name((Enum<?>) constant))
                .toList();
        expect(in, names.contains(text), "one of " + names);
        return plain.getEnumConstants()[names.indexOf(text)];
    }

    private static Object readContainer(JsonParser in, ParameterizedType type) throws IOException {
        Type[] arguments = type.getActualTypeArguments();
        Type item = arguments[arguments.length - 1];
        if (type.getRawType().equals(Optional.class)) {
            return in.hasToken(JsonToken.VALUE_NULL) ? Optional.empty() : Optional.of(readValue(in, item));
        }
        if (type.getRawType().equals(List.class)) {
            expect(in, in.isExpectedStartArrayToken(), "a list");
            List<Object> list = new ArrayList<>();
            while (in.nextToken() != JsonToken.END_ARRAY) {
                list.add(readValue(in, item));
            }
            return List.copyOf(list);
        }
        expect(in, in.isExpectedStartObjectToken(), "an object");
        Map<String, Object> map = new TreeMap<>();
        for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
            in.nextToken();
            map.put(key, readValue(in, item));
        }
        return map;
    }

    private static Object readRecord(JsonParser in, Class<?> type) throws IOException {
        expect(in, in.isExpectedStartObjectToken(), "an object");
        RecordComponent[] components = type.getRecordComponents();
        List<String> keys = Arrays.stream(components).map(Json::key).toList();
        @Nullable Object[] values = new Object[components.length];
        for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
            in.nextToken();
            int index = keys.indexOf(key);
            if (index < 0) {
                in.skipChildren();
            } else {
                values[index] = readValue(in, components[index].getGenericType());
            }
        }
        Class<?>[] types =
                Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
        Map<Class<?>, Object> absent =
                Map.of(Optional.class, Optional.empty(), List.class, List.of(), Map.class, Map.of());
        for (int i = 0; i < values.length; i++) {
            if (values[i] == null) {
                expect(in, absent.containsKey(types[i]), "the key \"" + keys.get(i) + "\"");
                values[i] = absent.get(types[i]);
            }
        }
        try {
            var constructor = type.getDeclaredConstructor(types);
            constructor.setAccessible(true);
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void expect(JsonParser in, boolean found, String what) {
        if (!found) {
            throw new IllegalArgumentException("line " + in.currentLocation().getLineNr() + ": expected " + what);
        }
    }

    private static String key(RecordComponent component) {
        StringBuilder key = new StringBuilder();
        for (char c : component.getName().toCharArray()) {
            key.append(Character.isUpperCase(c) ? "_" : "").append(Character.toLowerCase(c));
        }
        return key.toString();
    }
}
