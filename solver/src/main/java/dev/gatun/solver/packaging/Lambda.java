package dev.gatun.solver.packaging;

import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.LambdaMetafactory;

/**
 * The parameters of a call to {@link LambdaMetafactory#metafactory}.
 *
 * @param factory takes what is captured, and returns the interface
 */
record Lambda(
        String method,
        MethodTypeDesc factory,
        MethodTypeDesc erased,
        DirectMethodHandleDesc body,
        MethodTypeDesc specialised) {
    /** A serialisable lambda, or one with bridges, is left to the JVM. */
    static boolean canReplace(InvokeDynamicInstruction site) {
        return site.bootstrapMethod().owner().equals(Boxes.describe(LambdaMetafactory.class))
                && site.bootstrapMethod().methodName().equals("metafactory");
    }

    static Lambda of(InvokeDynamicInstruction site) {
        return new Lambda(
                site.name().stringValue(),
                site.typeSymbol(),
                (MethodTypeDesc) site.bootstrapArgs().get(0),
                (DirectMethodHandleDesc) site.bootstrapArgs().get(1),
                (MethodTypeDesc) site.bootstrapArgs().get(2));
    }

    /** Where its class keeps what it has captured. */
    static String field(int parameter) {
        return "captured" + parameter;
    }

    /** The interface. */
    ClassDesc face() {
        return factory.returnType();
    }

    boolean captures() {
        return factory.parameterCount() > 0;
    }

    static CodeBuilder load(CodeBuilder code, MethodTypeDesc type, int parameter) {
        return code.loadLocal(TypeKind.from(type.parameterType(parameter)), code.parameterSlot(parameter));
    }

    /** Writes the interface's method, in the class of this name. */
    void forward(CodeBuilder code, ClassDesc name) {
        MethodTypeDesc called = body.invocationType();
        if (body.kind() == DirectMethodHandleDesc.Kind.CONSTRUCTOR) {
            code.new_(body.owner()).dup();
        }
        for (int i = 0; i < factory.parameterCount(); i++) {
            code.aload(0).getfield(name, field(i), factory.parameterType(i));
        }
        for (int i = 0; i < erased.parameterCount(); i++) {
            Boxes.convert(load(code, erased, i), erased.parameterType(i), specialised.parameterType(i));
            Boxes.convert(code, specialised.parameterType(i), called.parameterType(factory.parameterCount() + i));
        }
        code.invoke(
                opcode(),
                body.owner(),
                body.methodName(),
                MethodTypeDesc.ofDescriptor(body.lookupDescriptor()),
                body.isOwnerInterface());
        if (!erased.returnType().equals(CD_void)) {
            Boxes.convert(code, called.returnType(), erased.returnType());
        }
        code.return_(TypeKind.from(erased.returnType()));
    }

    private Opcode opcode() {
        return switch (body.kind()) {
            case CONSTRUCTOR -> Opcode.INVOKESPECIAL;
            case STATIC, INTERFACE_STATIC -> Opcode.INVOKESTATIC;
            // Java 8 names a private method as special. Within a nest it is called as any other.
            case VIRTUAL, SPECIAL -> Opcode.INVOKEVIRTUAL;
            case INTERFACE_VIRTUAL, INTERFACE_SPECIAL -> Opcode.INVOKEINTERFACE;
            default -> throw new IllegalArgumentException("a lambda's class cannot call " + body);
        };
    }
}
