package io.rolecall.nativeimage;

import io.fabric8.kubernetes.api.model.APIResourceList;
import io.fabric8.kubernetes.api.model.EventList;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.ListOptions;
import io.fabric8.kubernetes.api.model.NamespaceList;
import io.fabric8.kubernetes.api.model.NodeList;
import io.fabric8.kubernetes.api.model.PodList;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.ResourceQuotaList;
import io.fabric8.kubernetes.api.model.ServiceAccountList;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBindingList;
import io.fabric8.kubernetes.api.model.apps.DaemonSetList;
import io.fabric8.kubernetes.api.model.apps.DeploymentList;
import io.fabric8.kubernetes.api.model.apps.StatefulSetList;
import io.fabric8.kubernetes.api.model.batch.v1.CronJobList;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseList;
import io.fabric8.kubernetes.client.VersionInfo;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.graalvm.nativeimage.hosted.Feature;
import org.graalvm.nativeimage.hosted.RuntimeReflection;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonSerialize;

/**
 * Runs while the native executable is built, and lets Jackson read and write the few of fabric8's models that Rolecall uses. It follows
 * their fields to every type that they hold. It leaves out their builders, which would be compiled in with them.
 */
final class KubernetesModels implements Feature {
    /** A list stands for its items too. A kind that is missing here fails the tests of the executable. */
    private static final List<Class<?>> USED = List.of(
            PodList.class,
            PodTemplateSpec.class,
            DaemonSetList.class,
            DeploymentList.class,
            StatefulSetList.class,
            CronJobList.class,
            LeaseList.class,
            EventList.class,
            ResourceQuotaList.class,
            NamespaceList.class,
            NodeList.class,
            ServiceAccountList.class,
            ValidatingAdmissionPolicyBindingList.class,
            GenericKubernetesResourceList.class,
            GenericKubernetesResource.class,
            APIResourceList.class,
            ListOptions.class,
            VersionInfo.class);

    private final Set<Class<?>> seen = new HashSet<>();

    @Override
    public void beforeAnalysis(BeforeAnalysisAccess access) {
        USED.forEach(this::follow);
    }

    private void follow(Type type) {
        if (type instanceof ParameterizedType generic) {
            follow(generic.getRawType());
            Stream.of(generic.getActualTypeArguments()).forEach(this::follow);
        } else if (type instanceof Class<?> model && model.getName().startsWith("io.fabric8.") && seen.add(model)) {
            register(model);
            Stream.of(model.getDeclaredFields()).map(Field::getGenericType).forEach(this::follow);
            Stream.concat(Stream.of(model.getInterfaces()), Stream.ofNullable(model.getSuperclass()))
                    .forEach(this::follow);
            // A model that has a form of its own in JSON, such as Quantity, names the classes that read and write it.
            Stream.ofNullable(model.getAnnotation(JsonDeserialize.class))
                    .map(JsonDeserialize::using)
                    .forEach(this::follow);
            Stream.ofNullable(model.getAnnotation(JsonSerialize.class))
                    .map(JsonSerialize::using)
                    .forEach(this::follow);
            Stream.of(model.getDeclaredClasses()).forEach(this::follow);
        }
    }

    private static void register(Class<?> model) {
        RuntimeReflection.register(model);
        RuntimeReflection.registerAllDeclaredFields(model);
        RuntimeReflection.registerAllDeclaredMethods(model);
        RuntimeReflection.registerAllDeclaredConstructors(model);
        RuntimeReflection.register(model.getDeclaredFields());
        Stream.of(model.getDeclaredConstructors())
                .filter(constructor -> constructor.getParameterCount() <= 1)
                .forEach(RuntimeReflection::register);
        Stream.of(model.getDeclaredMethods())
                .filter(method -> method.getName().matches("[gs]et[A-Z].*"))
                .forEach(RuntimeReflection::register);
    }
}
