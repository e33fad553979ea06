package dev.gatun.solver.packaging;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.attribute.NestMembersAttribute;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * Gives each lambda in Gatun's part of a jar a class of its own. Else every JVM with no class archive would generate some hundreds
 * of those as it starts, which is about a sixth of a short run. It also brings the classes of Java 5 up to Java 8.
 */
public final class Desugar {
    private final Map<String, byte[]> files;
    private final ClassFile classes;

    /** The new classes, by the host of their nest. */
    private final Map<ClassDesc, List<ClassDesc>> nests = new LinkedHashMap<>();

    private Desugar(Map<String, byte[]> files) {
        this.files = files;
        ClassHierarchyResolver inJar = ClassHierarchyResolver.ofResourceParsing(type -> {
            byte[] bytes = files.get(fileOf(type));
            return bytes == null ? null : new ByteArrayInputStream(bytes);
        });
        classes = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(
                inJar.orElse(ClassHierarchyResolver.defaultResolver()).cached()));
    }

    /** It takes the jar, and replaces it. */
    public static void main(String[] args) throws IOException {
        Path jar = Path.of(args[0]);
        Map<String, byte[]> files = new LinkedHashMap<>();
        LocalDateTime built;
        try (ZipFile in = new ZipFile(jar.toFile())) {
            built = in.entries().nextElement().getTimeLocal();
            for (ZipEntry entry : Collections.list(in.entries())) {
                files.put(entry.getName(), in.getInputStream(entry).readAllBytes());
            }
        }
        rewrite(files);
        Path next = Path.of(jar + ".new");
        try (var out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(next)))) {
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                ZipEntry entry = new ZipEntry(file.getKey());
                entry.setTimeLocal(built);
                out.putNextEntry(entry);
                out.write(file.getValue());
            }
        }
        Files.move(next, jar, StandardCopyOption.ATOMIC_MOVE);
    }

    /** The files are by their names in a jar. */
    static void rewrite(Map<String, byte[]> files) {
        var all = new Desugar(files);
        for (String name : List.copyOf(files.keySet())) {
            if (name.endsWith(".class")) {
                ClassModel type = all.parse(name);
                if (type.majorVersion() < ClassFile.JAVA_6_VERSION) {
                    all.addStackMaps(type);
                } else if (name.startsWith("dev/gatun/") && type.majorVersion() >= ClassFile.JAVA_11_VERSION) {
                    // Older classes have no nests.
                    all.replaceLambdas(type);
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

    /** An archive of linked classes leaves out those that have none, such as picocli's. */
    private void addStackMaps(ClassModel type) {
        ClassTransform upgrade = (builder, element) -> builder.with(
                element instanceof ClassFileVersion ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0) : element);
        files.put(
                fileOf(type.thisClass().asSymbol()),
                classes.withOptions(
                                ClassFile.StackMapsOption.GENERATE_STACK_MAPS,
                                ClassFile.ConstantPoolSharingOption.NEW_POOL)
                        .transformClass(
                                type,
                                upgrade.andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL))));
    }

    private void replaceLambdas(ClassModel type) {
        ClassDesc own = type.thisClass().asSymbol();
        ClassDesc host = type.findAttribute(Attributes.nestHost())
                .map(nest -> nest.nestHost().asSymbol())
                .orElse(own);
        List<LambdaClass> made = new ArrayList<>();
        byte[] rewritten = classes.transformClass(type, ClassTransform.transformingMethodBodies((code, element) -> {
            if (element instanceof InvokeDynamicInstruction site && LambdaClass.canReplace(site)) {
                made.add(LambdaClass.of(own.nested("$Lambda" + made.size()), site));
                made.getLast().callFactory(code);
            } else {
                code.with(element);
            }
        }));
        if (!made.isEmpty()) {
            files.put(fileOf(own), rewritten);
        }
        for (LambdaClass lambda : made) {
            files.put(fileOf(lambda.name()), lambda.build(classes, host));
            nests.computeIfAbsent(host, _ -> new ArrayList<>()).add(lambda.name());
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
