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
import java.util.List;
import java.util.stream.IntStream;

/** One class for some lambdas of one interface. An instance knows by its number which of them it is. */
final class LambdaClass {
    private static final String NUMBER = "number";

    final ClassDesc name;
    private final List<Lambda> lambdas = new ArrayList<>();

    LambdaClass(ClassDesc name) {
        this.name = name;
    }

    /** A class has one interface only, since the JDK treats a Consumer differently if it is an IntConsumer too. */
    boolean suits(Lambda lambda) {
        return lambdas.getFirst().factory().returnType().equals(lambda.factory().returnType())
                && lambdas.getFirst().erased().equals(lambda.erased());
    }

    /** Adds it, and writes the code that makes an instance. */
    void add(Lambda lambda, CodeBuilder code) {
        if (lambda.captures()) {
            code.invokestatic(name, "of" + lambdas.size(), lambda.factory());
        } else {
            code.getstatic(name, "only" + lambdas.size(), lambda.factory().returnType());
        }
        // As long as what it replaces, since type annotations keep their offsets.
        code.nop().nop();
        lambdas.add(lambda);
    }

    byte[] build(ClassFile classes, ClassDesc host) {
        Lambda first = lambdas.getFirst();
        return classes.build(name, type -> {
            type.withFlags(ACC_FINAL | ACC_SYNTHETIC)
                    .withInterfaceSymbols(first.factory().returnType())
                    .with(NestHostAttribute.of(host))
                    .withMethodBody(first.method(), first.erased(), ACC_PUBLIC, this::dispatch);
            addFields(type);
            lambdas.stream()
                    .map(LambdaClass::constructor)
                    .distinct()
                    .forEach(own -> type.withMethodBody(INIT_NAME, own, ACC_PRIVATE, code -> construct(code, own)));
            addFactories(type);
        });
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
        ClassDesc face = lambdas.getFirst().factory().returnType();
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
                type.withField("only" + number, face, ACC_STATIC | ACC_FINAL);
                constants.add(number);
            }
        }
        if (!constants.isEmpty()) {
            type.withMethodBody(CLASS_INIT_NAME, MTD_void, ACC_STATIC, code -> {
                constants.forEach(number -> create(code, number).putstatic(name, "only" + number, face));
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

    private void dispatch(CodeBuilder code) {
        List<SwitchCase> cases = IntStream.range(0, lambdas.size())
                .mapToObj(number -> SwitchCase.of(number, code.newLabel()))
                .toList();
        if (cases.size() > 1) {
            code.aload(0)
                    .getfield(name, NUMBER, CD_int)
                    .tableswitch(cases.getFirst().target(), cases);
        }
        for (SwitchCase one : cases) {
            lambdas.get(one.caseValue()).forward(code.labelBinding(one.target()), name);
        }
    }
}
