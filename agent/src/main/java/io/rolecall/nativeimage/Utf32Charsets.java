package io.rolecall.nativeimage;

import java.lang.reflect.Method;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.graalvm.nativeimage.hosted.Feature;

/**
 * Adds UTF-32 to the few charsets of the native executable, since azure-core and the readers of files look it up by name. It runs
 * only while the executable is built. GraalVM's own option adds the tables of every charset, which would make the executable a tenth larger.
 */
final class Utf32Charsets implements Feature {
    @Override
    public void beforeAnalysis(BeforeAnalysisAccess access) {
        try {
            Method add = access.findClassByName("com.oracle.svm.hosted.jdk.localization.LocalizationFeature")
                    .getMethod("addCharset", Charset.class);
            add.invoke(null, StandardCharsets.UTF_32BE);
            add.invoke(null, StandardCharsets.UTF_32LE);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("this version of GraalVM adds a charset in another way", e);
        }
    }
}
