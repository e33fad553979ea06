package dev.gatun.solver.packaging;

import java.io.ByteArrayInputStream;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeModel;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.attribute.NestMembersAttribute;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Writes out the lambdas and the records' methods in Gatun's part of a jar, and the lambdas of Commons IO. Else every JVM with no class archive would generate some hundreds
 * of those as it starts, which is about a sixth of a short run. It also brings the classes of Java 5 up to Java 8.
 */
final class Desugar {
    /** Most of this code runs once, so fewer classes count for more than what the JIT makes of them. */
    private static final Pattern SHARES_CLASSES = Pattern.compile(
            "dev\\.gatun\\.solver\\.(diagnosis|launch|cli|base\\.(text|files)|rank\\.(probe|job))\\b.*");

    private final Map<String, byte[]> files;
    private final Predicate<String> sharing;
    private final ClassFile classes;

    /** The new classes, by the host of their nest. */
    private final Map<ClassDesc, List<ClassDesc>> nests = new LinkedHashMap<>();

    private Desugar(Map<String, byte[]> files, Predicate<String> sharing) {
        this.files = files;
        this.sharing = sharing;
        ClassHierarchyResolver inJar = ClassHierarchyResolver.ofResourceParsing(type -> {
            byte[] bytes = files.get(fileOf(type));
            return bytes == null ? null : new ByteArrayInputStream(bytes);
        });
        classes = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(
                inJar.orElse(ClassHierarchyResolver.defaultResolver()).cached()));
    }

    /** The files are by their names in a jar. */
    static void rewrite(Map<String, byte[]> files) {
        rewrite(files, SHARES_CLASSES.asMatchPredicate());
    }

    /** In the packages that are {@code sharing}, most of a class's lambdas have one class. */
    static void rewrite(Map<String, byte[]> files, Predicate<String> sharing) {
        var all = new Desugar(files, sharing);
        for (String name : List.copyOf(files.keySet())) {
            if (name.endsWith(".class")) {
                ClassModel type = all.parse(name);
                if (type.majorVersion() < ClassFile.JAVA_6_VERSION) {
                    all.addStackMaps(type);
                } else if (name.startsWith("dev/gatun/") && type.majorVersion() >= ClassFile.JAVA_11_VERSION) {
                    // Older classes have no nests.
                    all.replaceLambdas(all.withRecordMethods(type));
                } else if (name.startsWith("org/apache/commons/io/")) {
                    all.replaceLambdas(
                            all.classes.parse(all.classes.transformClass(type, version(ClassFile.JAVA_11_VERSION))));
                }
            }
        }
        all.nests.forEach(all::admit);
    }

    private static String fileOf(ClassDesc type) {
        return type.descriptorString().substring(1).replace(";", ".class");
    }

    private ClassModel parse(String name) {
        return classes.parse(Objects.requireNonNull(files.get(name), name));
    }

    private static ClassTransform version(int major) {
        return (builder, element) ->
                builder.with(element instanceof ClassFileVersion ? ClassFileVersion.of(major, 0) : element);
    }

    /** An archive of linked classes leaves out those that have none, such as picocli's. */
    private void addStackMaps(ClassModel type) {
        files.put(
                fileOf(type.thisClass().asSymbol()),
                classes.withOptions(
                                ClassFile.StackMapsOption.GENERATE_STACK_MAPS,
                                ClassFile.ConstantPoolSharingOption.NEW_POOL)
                        .transformClass(
                                type,
                                version(ClassFile.JAVA_8_VERSION)
                                        .andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL))));
    }

    private ClassModel withRecordMethods(ClassModel type) {
        if (type.findAttribute(Attributes.record()).isEmpty()) {
            return type;
        }
        String file = fileOf(type.thisClass().asSymbol());
        files.put(file, classes.transformClass(type, ClassTransform.transformingMethods((method, element) -> {
            Optional<RecordMethod> own = element instanceof CodeModel code ? RecordMethod.in(code) : Optional.empty();
            own.ifPresentOrElse(one -> method.withCode(one::write), () -> method.with(element));
        })));
        return parse(file);
    }

    private void replaceLambdas(ClassModel type) {
        ClassDesc own = type.thisClass().asSymbol();
        ClassDesc host = type.findAttribute(Attributes.nestHost())
                .map(nest -> nest.nestHost().asSymbol())
                .orElse(own);
        boolean shares = sharing.test(own.packageName());
        List<LambdaClass> made = new ArrayList<>();
        byte[] rewritten = classes.transformClass(type, ClassTransform.transformingMethodBodies((code, element) -> {
            if (element instanceof InvokeDynamicInstruction site && Lambda.canReplace(site)) {
                Lambda lambda = Lambda.of(site);
                made.stream()
                        .filter(earlier -> shares && earlier.suits(lambda))
                        .findFirst()
                        .orElseGet(() -> {
                            made.add(new LambdaClass(own.nested("$Lambda" + made.size())));
                            return made.getLast();
                        })
                        .add(lambda, code);
            } else {
                code.with(element);
            }
        }));
        if (!made.isEmpty()) {
            files.put(fileOf(own), rewritten);
        }
        for (LambdaClass lambda : made) {
            files.put(fileOf(lambda.name), lambda.build(classes, host));
            nests.computeIfAbsent(host, _ -> new ArrayList<>()).add(lambda.name);
        }
    }

    /** So that they may call its private methods, which a lambda's body is. */
    private void admit(ClassDesc host, List<ClassDesc> lambdas) {
        ClassModel type = parse(fileOf(host));
        List<ClassDesc> members = new ArrayList<>(lambdas);
        type.findAttribute(Attributes.nestMembers())
                .ifPresent(nest -> nest.nestMembers().forEach(member -> members.add(member.asSymbol())));
        ClassTransform replace = ClassTransform.dropping(NestMembersAttribute.class::isInstance)
                .andThen(ClassTransform.endHandler(end -> end.with(NestMembersAttribute.ofSymbols(members))));
        files.put(fileOf(host), classes.transformClass(type, replace));
    }
}
