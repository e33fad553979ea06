package dev.gatun.solver.packaging;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeModel;
import java.lang.classfile.Label;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.runtime.ObjectMethods;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** A record's {@code equals} or {@code hashCode}, as {@link ObjectMethods} would make it. */
record RecordMethod(ClassDesc owner, boolean isEquals, List<DirectMethodHandleDesc> fields) {
    private static final ClassDesc OBJECTS = Boxes.describe(Objects.class);

    /** If this is the code that javac gives one. */
    static Optional<RecordMethod> in(CodeModel code) {
        return code.elementStream()
                .filter(InvokeDynamicInstruction.class::isInstance)
                .map(InvokeDynamicInstruction.class::cast)
                .filter(site -> site.bootstrapMethod().owner().equals(Boxes.describe(ObjectMethods.class))
                        && !site.name().equalsString("toString"))
                .findFirst()
                .map(site -> new RecordMethod(
                        site.typeSymbol().parameterType(0),
                        site.name().equalsString("equals"),
                        site.bootstrapArgs().stream()
                                .filter(DirectMethodHandleDesc.class::isInstance)
                                .map(DirectMethodHandleDesc.class::cast)
                                .toList()));
    }

    void write(CodeBuilder code) {
        if (isEquals) {
            compare(code);
        } else {
            hash(code);
        }
    }

    private void compare(CodeBuilder code) {
        Label differs = code.newLabel();
        code.aload(1).instanceOf(owner).ifeq(differs);
        for (DirectMethodHandleDesc field : fields) {
            ClassDesc type = get(code.aload(0), field);
            get(code.aload(1).checkcast(owner), field);
            if (type.isPrimitive()) {
                code.invokestatic(Boxes.of(type), "compare", MethodTypeDesc.of(CD_int, type, type))
                        .ifne(differs);
            } else {
                code.invokestatic(OBJECTS, "equals", MethodTypeDesc.of(CD_boolean, CD_Object, CD_Object))
                        .ifeq(differs);
            }
        }
        code.iconst_1().ireturn().labelBinding(differs).iconst_0().ireturn();
    }

    private void hash(CodeBuilder code) {
        code.iconst_0();
        for (DirectMethodHandleDesc field : fields) {
            ClassDesc type = get(code.bipush(31).imul().aload(0), field);
            code.invokestatic(
                            type.isPrimitive() ? Boxes.of(type) : OBJECTS,
                            "hashCode",
                            MethodTypeDesc.of(CD_int, type.isPrimitive() ? type : CD_Object))
                    .iadd();
        }
        code.ireturn();
    }

    /** Gives the field's type. */
    private ClassDesc get(CodeBuilder code, DirectMethodHandleDesc field) {
        ClassDesc type = field.invocationType().returnType();
        code.getfield(owner, field.methodName(), type);
        return type;
    }
}
