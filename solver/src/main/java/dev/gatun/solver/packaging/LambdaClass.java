package dev.gatun.solver.packaging;

import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.classfile.ClassFile.ACC_SYNTHETIC;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.attribute.NestHostAttribute;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** One class for some lambdas. An instance knows by its number which of them it is. */
final class LambdaClass {
    private static final String NUMBER = "number";

    /** One class may have any of these interfaces. The JDK treats a Consumer differently if it is an IntConsumer too. */
    private static final Pattern MIXES =
            Pattern.compile("Ljava/(lang/Runnable|util/function/(?!(Int|Long|Double)Consumer)\\w+);");

    final ClassDesc name;
    private final List<Lambda> lambdas = new ArrayList<>();

    LambdaClass(ClassDesc name) {
        this.name = name;
    }

    boolean suits(Lambda lambda) {
        Lambda first = lambdas.getFirst();
        return (mixes(first) && mixes(lambda))
                || (first.face().equals(lambda.face()) && first.erased().equals(lambda.erased()));
    }

    private static boolean mixes(Lambda lambda) {
        return MIXES.matcher(lambda.face().descriptorString()).matches();
    }

    /** Adds it, and writes the code that makes an instance. */
    void add(Lambda lambda, CodeBuilder code) {
        if (lambda.captures()) {
            code.invokestatic(name, "of" + lambdas.size(), lambda.factory());
        } else {
            code.getstatic(name, "only" + lambdas.size(), lambda.face());
        }
        // As long as what it replaces, since type annotations keep their offsets.
        code.nop().nop();
        lambdas.add(lambda);
    }

    byte[] build(ClassFile classes, ClassDesc host) {
        return classes.build(name, type -> {
            type.withFlags(ACC_FINAL | ACC_SYNTHETIC)
                    .withInterfaceSymbols(
                            lambdas.stream().map(Lambda::face).distinct().toList())
                    .with(NestHostAttribute.of(host));
            addMethods(type);
            addFields(type);
            lambdas.stream()
                    .map(LambdaClass::constructor)
                    .distinct()
                    .forEach(own -> type.withMethodBody(INIT_NAME, own, ACC_PRIVATE, code -> construct(code, own)));
            addFactories(type);
        });
    }

    private void addMethods(ClassBuilder type) {
        record Method(String name, MethodTypeDesc type) {}
        Map<Method, List<Integer>> numbers = new LinkedHashMap<>();
        for (int number = 0; number < lambdas.size(); number++) {
            Lambda lambda = lambdas.get(number);
            numbers.computeIfAbsent(new Method(lambda.method(), lambda.erased()), _ -> new ArrayList<>())
                    .add(number);
        }
        numbers.forEach((method, own) ->
                type.withMethodBody(method.name(), method.type(), ACC_PUBLIC, code -> dispatch(code, own)));
    }

    /** Lambdas share the fields that have the same place and type. */
    private void addFields(ClassBuilder type) {
        record Field(String name, ClassDesc type) {}
        type.withField(NUMBER, CD_int, ACC_PRIVATE | ACC_FINAL);
        lambdas.stream()
                .map(Lambda::factory)
                .flatMap(factory -> IntStream.range(0, factory.parameterCount())
                        .mapToObj(i -> new Field(Lambda.field(i), factory.parameterType(i))))
                .distinct()
                .forEach(field -> type.withField(field.name(), field.type(), ACC_PRIVATE | ACC_FINAL));
    }

    private void addFactories(ClassBuilder type) {
        List<Integer> constants = new ArrayList<>();
        for (int at = 0; at < lambdas.size(); at++) {
            int number = at;
            if (lambdas.get(number).captures()) {
                type.withMethodBody(
                        "of" + number,
                        lambdas.get(number).factory(),
                        ACC_STATIC,
                        code -> create(code, number).areturn());
            } else {
                type.withField("only" + number, lambdas.get(number).face(), ACC_STATIC | ACC_FINAL);
                constants.add(number);
            }
        }
        if (!constants.isEmpty()) {
            type.withMethodBody(CLASS_INIT_NAME, MTD_void, ACC_STATIC, code -> {
                constants.forEach(number -> create(code, number)
                        .putstatic(name, "only" + number, lambdas.get(number).face()));
                code.return_();
            });
        }
    }

    /** It takes what is captured, and then the number. */
    private static MethodTypeDesc constructor(Lambda lambda) {
        return lambda.factory()
                .changeReturnType(CD_void)
                .insertParameterTypes(lambda.factory().parameterCount(), CD_int);
    }

    private CodeBuilder create(CodeBuilder code, int number) {
        Lambda lambda = lambdas.get(number);
        code.new_(name).dup();
        for (int i = 0; i < lambda.factory().parameterCount(); i++) {
            Lambda.load(code, lambda.factory(), i);
        }
        return code.loadConstant(number).invokespecial(name, INIT_NAME, constructor(lambda));
    }

    private void construct(CodeBuilder code, MethodTypeDesc constructor) {
        code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void);
        for (int i = 0; i < constructor.parameterCount(); i++) {
            String field = i + 1 < constructor.parameterCount() ? Lambda.field(i) : NUMBER;
            Lambda.load(code.aload(0), constructor, i).putfield(name, field, constructor.parameterType(i));
        }
        code.return_();
    }

    private void dispatch(CodeBuilder code, List<Integer> numbers) {
        List<SwitchCase> cases = numbers.stream()
                .map(number -> SwitchCase.of(number, code.newLabel()))
                .toList();
        if (cases.size() > 1) {
            code.aload(0)
                    .getfield(name, NUMBER, CD_int)
                    .lookupswitch(cases.getFirst().target(), cases);
        }
        for (SwitchCase one : cases) {
            lambdas.get(one.caseValue()).forward(code.labelBinding(one.target()), name);
        }
    }
}
