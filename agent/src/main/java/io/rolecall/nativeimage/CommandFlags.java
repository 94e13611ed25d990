package io.rolecall.nativeimage;

import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.util.List;
import java.util.stream.Stream;
import org.graalvm.nativeimage.hosted.Feature;
import org.graalvm.nativeimage.hosted.RuntimeReflection;
import picocli.CommandLine;

/**
 * Runs while the native executable is built, and lets picocli find the commands and set their flags. The list that picocli's own annotation
 * processor writes is in a format that is too vague for {@code --exact-reachability-metadata}.
 */
final class CommandFlags implements Feature {
    private static final List<Class<? extends Annotation>> SET_BY_PICOCLI =
            List.of(CommandLine.Option.class, CommandLine.Parameters.class, CommandLine.Mixin.class);

    @Override
    public void beforeAnalysis(BeforeAnalysisAccess access) {
        access.registerSubtypeReachabilityHandler(
                (_, type) -> {
                    if (type.getName().startsWith("io.rolecall.") && isReadByPicocli(type)) {
                        register(type);
                    }
                },
                Object.class);
    }

    private static boolean isReadByPicocli(Class<?> type) {
        return type.isAnnotationPresent(CommandLine.Command.class)
                || CommandLine.ITypeConverter.class.isAssignableFrom(type)
                || Stream.of(type.getDeclaredFields()).anyMatch(CommandFlags::isSetByPicocli);
    }

    private static boolean isSetByPicocli(Field field) {
        return SET_BY_PICOCLI.stream().anyMatch(field::isAnnotationPresent);
    }

    private static void register(Class<?> type) {
        RuntimeReflection.register(type);
        RuntimeReflection.registerAllMethods(type);
        RuntimeReflection.registerAllDeclaredMethods(type);
        RuntimeReflection.registerAllDeclaredFields(type);
        RuntimeReflection.register(type.getDeclaredConstructors());
        Stream.of(type.getDeclaredFields()).filter(CommandFlags::isSetByPicocli).forEach(RuntimeReflection::register);
        if (type.getSuperclass() != null) {
            register(type.getSuperclass());
        }
    }
}
