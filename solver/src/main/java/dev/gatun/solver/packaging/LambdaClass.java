package dev.gatun.solver.packaging;

import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.classfile.ClassFile.ACC_SYNTHETIC;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.NestHostAttribute;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The class that {@link LambdaMetafactory#metafactory} would make, whose parameters these are.
 *
 * @param factory takes what is captured, and returns the interface
 */
record LambdaClass(
        ClassDesc name,
        String method,
        MethodTypeDesc factory,
        MethodTypeDesc erased,
        DirectMethodHandleDesc body,
        MethodTypeDesc specialised) {
    private static final Map<ClassDesc, ClassDesc> BOXES = Stream.of(
                    boolean.class,
                    byte.class,
                    char.class,
                    short.class,
                    int.class,
                    long.class,
                    float.class,
                    double.class)
            .collect(Collectors.toMap(
                    LambdaClass::describe,
                    primitive ->
                            describe(MethodType.methodType(primitive).wrap().returnType())));

    private static ClassDesc describe(Class<?> type) {
        return ClassDesc.ofDescriptor(type.descriptorString());
    }

    /** A serialisable lambda, or one with bridges, is left to the JVM. */
    static boolean canReplace(InvokeDynamicInstruction site) {
        return site.bootstrapMethod().owner().equals(describe(LambdaMetafactory.class))
                && site.bootstrapMethod().methodName().equals("metafactory");
    }

    static LambdaClass of(ClassDesc name, InvokeDynamicInstruction site) {
        return new LambdaClass(
                name,
                site.name().stringValue(),
                site.typeSymbol(),
                (MethodTypeDesc) site.bootstrapArgs().get(0),
                (DirectMethodHandleDesc) site.bootstrapArgs().get(1),
                (MethodTypeDesc) site.bootstrapArgs().get(2));
    }

    void callFactory(CodeBuilder code) {
        if (factory.parameterCount() == 0) {
            code.getstatic(name, "ONLY", factory.returnType());
        } else {
            code.invokestatic(name, "of", factory);
        }
        // As long as what it replaces, since type annotations keep their offsets.
        code.nop().nop();
    }

    byte[] build(ClassFile classes, ClassDesc host) {
        return classes.build(name, type -> {
            type.withFlags(ACC_FINAL | ACC_SYNTHETIC)
                    .withInterfaceSymbols(factory.returnType())
                    .with(NestHostAttribute.of(host))
                    .withMethodBody(INIT_NAME, factory.changeReturnType(CD_void), ACC_PRIVATE, this::construct)
                    .withMethodBody(method, erased, ACC_PUBLIC, this::forward);
            for (int i = 0; i < factory.parameterCount(); i++) {
                type.withField("captured" + i, factory.parameterType(i), ACC_PRIVATE | ACC_FINAL);
            }
            if (factory.parameterCount() == 0) {
                type.withField("ONLY", factory.returnType(), ACC_STATIC | ACC_FINAL)
                        .withMethodBody(
                                CLASS_INIT_NAME,
                                MTD_void,
                                ACC_STATIC,
                                code -> create(code)
                                        .putstatic(name, "ONLY", factory.returnType())
                                        .return_());
            } else {
                type.withMethodBody(
                        "of", factory, ACC_STATIC, code -> create(code).areturn());
            }
        });
    }

    private CodeBuilder create(CodeBuilder code) {
        code.new_(name).dup();
        for (int i = 0; i < factory.parameterCount(); i++) {
            load(code, factory, i);
        }
        return code.invokespecial(name, INIT_NAME, factory.changeReturnType(CD_void));
    }

    private void construct(CodeBuilder code) {
        code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void);
        for (int i = 0; i < factory.parameterCount(); i++) {
            load(code.aload(0), factory, i).putfield(name, "captured" + i, factory.parameterType(i));
        }
        code.return_();
    }

    private static CodeBuilder load(CodeBuilder code, MethodTypeDesc type, int parameter) {
        return code.loadLocal(TypeKind.from(type.parameterType(parameter)), code.parameterSlot(parameter));
    }

    private void forward(CodeBuilder code) {
        MethodTypeDesc called = body.invocationType();
        if (body.kind() == DirectMethodHandleDesc.Kind.CONSTRUCTOR) {
            code.new_(body.owner()).dup();
        }
        for (int i = 0; i < factory.parameterCount(); i++) {
            code.aload(0).getfield(name, "captured" + i, factory.parameterType(i));
        }
        for (int i = 0; i < erased.parameterCount(); i++) {
            convert(load(code, erased, i), erased.parameterType(i), specialised.parameterType(i));
            convert(code, specialised.parameterType(i), called.parameterType(factory.parameterCount() + i));
        }
        code.invoke(
                opcode(),
                body.owner(),
                body.methodName(),
                MethodTypeDesc.ofDescriptor(body.lookupDescriptor()),
                body.isOwnerInterface());
        if (!erased.returnType().equals(CD_void)) {
            convert(code, called.returnType(), erased.returnType());
        }
        code.return_(TypeKind.from(erased.returnType()));
    }

    private Opcode opcode() {
        return switch (body.kind()) {
            case CONSTRUCTOR -> Opcode.INVOKESPECIAL;
            case STATIC, INTERFACE_STATIC -> Opcode.INVOKESTATIC;
            case VIRTUAL -> Opcode.INVOKEVIRTUAL;
            case INTERFACE_VIRTUAL -> Opcode.INVOKEINTERFACE;
            default -> throw new IllegalArgumentException(name.displayName() + " cannot call " + body);
        };
    }

    /** Widens, boxes, unboxes or casts. */
    private static void convert(CodeBuilder code, ClassDesc from, ClassDesc to) {
        ClassDesc fromBox = BOXES.get(from);
        ClassDesc toBox = BOXES.get(to);
        if (fromBox != null && toBox != null) {
            code.conversion(TypeKind.from(from), TypeKind.from(to).asLoadable());
        } else if (fromBox != null) {
            code.invokestatic(fromBox, "valueOf", MethodTypeDesc.of(fromBox, from));
        } else if (toBox != null) {
            // An erased generic method's result may be any box that widens to it.
            boolean isNumber = TypeKind.from(to) != TypeKind.BOOLEAN && TypeKind.from(to) != TypeKind.CHAR;
            boolean isCharacter = from.equals(describe(Character.class));
            ClassDesc box = isCharacter ? from : isNumber ? describe(Number.class) : toBox;
            ClassDesc primitive = isCharacter ? describe(char.class) : to;
            code.checkcast(box).invokevirtual(box, primitive.displayName() + "Value", MethodTypeDesc.of(primitive));
            convert(code, primitive, to);
        } else if (!from.equals(to) && !to.equals(CD_Object)) {
            code.checkcast(to);
        }
    }
}
