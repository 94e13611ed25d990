# Builds the image for the platform that it runs on, amd64 or arm64. By default that holds the native executable and the C library,
# and no shell. `--target jvm` builds an image that runs Rolecall on a JVM instead.
# BUILD_IMAGE needs JDK 25, Maven, bash and apt. RUNTIME_IMAGE is scratch, or any image with zlib and a glibc as new as BUILD_IMAGE's.
ARG GRAALVM_IMAGE=ghcr.io/graalvm/graalvm-community:25.0.2
ARG BUILD_IMAGE=docker.io/library/maven:3.9-eclipse-temurin-25
ARG RUNTIME_IMAGE=scratch
ARG JVM_IMAGE=docker.io/library/eclipse-temurin:25-jre

FROM ${BUILD_IMAGE} AS build-jvm
WORKDIR /src
COPY . .
RUN scripts/build

FROM ${JVM_IMAGE} AS jvm
COPY --from=build-jvm /src/agent/target/rolecall /opt/rolecall
ENV PATH=/opt/rolecall/bin:${PATH}
USER 65532:65532
RUN ["rolecall", "check"]
ENTRYPOINT ["/opt/rolecall/bin/rolecall"]
CMD ["run"]

# Only GraalVM itself is taken from its image. Linking on BUILD_IMAGE gives a C library that runs on older CPUs too.
FROM ${GRAALVM_IMAGE} AS graalvm
RUN cp -aL "$JAVA_HOME" /graalvm

FROM ${BUILD_IMAGE} AS build-native
ARG RUNTIME_IMAGE
RUN apt-get update && apt-get install --yes --no-install-recommends gcc libc6-dev zlib1g-dev
COPY --from=graalvm /graalvm /graalvm
WORKDIR /src
COPY . .
RUN GRAALVM_HOME=/graalvm scripts/build --native && scripts/lib/rootfs /rootfs "${RUNTIME_IMAGE}"
# The build fails unless the executable can read a rules file and plan by it.
RUN scripts/lib/try-executable

FROM ${RUNTIME_IMAGE} AS native
COPY --from=build-native /rootfs/ /
ENV PATH=/opt/rolecall/bin:/usr/bin:/bin
USER 65532:65532
# The build fails unless the executable also runs on these few files.
RUN ["/opt/rolecall/bin/rolecall", "check"]
ENTRYPOINT ["/opt/rolecall/bin/rolecall"]
CMD ["run"]
