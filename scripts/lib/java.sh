# shellcheck shell=bash
# Sourced by the other scripts. It moves to the top of the checkout, and finds or installs JDK 25 and Maven.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit

is_jdk_25() {
  [[ -x $1/bin/javac ]] && grep -qs '^JAVA_VERSION="25[."]' "$1/release"
}

find_jdk() {
  local home javac
  javac=$(readlink -f "$(command -v javac || echo /)")
  for home in "${JAVA_HOME:-}" "${javac%/bin/javac}" /usr/lib/jvm/* /Library/Java/JavaVirtualMachines/*/Contents/Home; do
    if is_jdk_25 "$home"; then
      echo "$home"
      return
    fi
  done
  javac=$(scripts/lib/tool javac) || return
  echo "${javac%/bin/javac}/lib/jvm"
}

JAVA_HOME=$(find_jdk) || exit
export JAVA_HOME

maven() {
  local mvn
  mvn=$(command -v mvn || scripts/lib/tool mvn) || return
  "$mvn" --batch-mode --no-transfer-progress "$@"
}

# Builds Rolecall for a JVM, and the lab's programs that run it.
build_lab() {
  echo "Building with $JAVA_HOME" >&2
  maven --quiet -Dmaven.test.skip=true package
}

# Replaces this shell with one of the lab's programs. build_lab must have run.
exec_lab() {
  exec "$JAVA_HOME/bin/java" -XX:+UseSerialGC -Drolecall.root="$PWD" \
    -cp "lab/target/rolecall-lab.jar:agent/target/rolecall-agent.jar:$(<agent/target/classpath.txt)" "$@"
}

graalvm_version() {
  sed -n 's|.*<graalvm.version>\(.*\)</graalvm.version>|\1|p' pom.xml
}

# Prints the path of an installed GraalVM's native-image, and fails if there is none.
installed_native_image() {
  PATH=${GRAALVM_HOME:+$GRAALVM_HOME/bin:}$JAVA_HOME/bin:$PATH command -v native-image
}
