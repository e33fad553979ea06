package dev.gatun.solver.packaging;

import static java.lang.constant.ConstantDescs.CD_Object;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;

/** The primitive types' classes, and the code that goes between types. */
final class Boxes {
    private Boxes() {}

    static ClassDesc describe(Class<?> type) {
        return ClassDesc.ofDescriptor(type.descriptorString());
    }

    static ClassDesc of(ClassDesc primitive) {
        return describe(MethodType.methodType(Class.forPrimitiveName(primitive.displayName()))
                .wrap()
                .returnType());
    }

    /** Widens, boxes, unboxes or casts. */
    static void convert(CodeBuilder code, ClassDesc from, ClassDesc to) {
        if (from.isPrimitive() && to.isPrimitive()) {
            code.conversion(TypeKind.from(from), TypeKind.from(to).asLoadable());
        } else if (from.isPrimitive()) {
            code.invokestatic(of(from), "valueOf", MethodTypeDesc.of(of(from), from));
        } else if (to.isPrimitive()) {
            // An erased generic method's result may be any box that widens to it.
            boolean isNumber = TypeKind.from(to) != TypeKind.BOOLEAN && TypeKind.from(to) != TypeKind.CHAR;
            boolean isCharacter = from.equals(describe(Character.class));
            ClassDesc box = isCharacter ? from : isNumber ? describe(Number.class) : of(to);
            ClassDesc primitive = isCharacter ? describe(char.class) : to;
            code.checkcast(box).invokevirtual(box, primitive.displayName() + "Value", MethodTypeDesc.of(primitive));
            convert(code, primitive, to);
        } else if (!from.equals(to) && !to.equals(CD_Object)) {
            code.checkcast(to);
        }
    }
}
