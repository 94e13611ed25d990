/*
 * Stands in for the C libraries of GraalVM's runtime: liblibchelper, libjvm and libsvm_container. Each function is one that the
 * builder's Java source declares with @CFunction, or that the JDK's own C calls.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <jni.h>
#include <locale.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#include "amd64cpufeatures.h"

/* scripts/release knows an executable of this builder by these words. */
void not_in_the_stand_in(const char *name) {
    fprintf(stderr, "the stand-in for GraalVM lacks %s\n", name);
    abort();
}

/* The process and its threads. */

void initialize(void) {}
char **getEnviron(void) { return environ; }
int getThreadId(void) { return gettid(); }
long getThreadUserTimeSlow(int thread) { return -1; }
void codeSynchronization_clearCache(long start, long size) {}
void JVM_BeforeHalt(void) {}
void JVM_Halt(int code) { exit(code); }
jboolean JVM_IsStaticallyLinked(void) { return JNI_TRUE; }
void *JVM_FindLibraryEntry(void *library, const char *name) { return dlsym(library, name); }
jstring JVM_GetTemporaryDirectory(JNIEnv *env) { return (*env)->NewStringUTF(env, "/tmp"); }

/* The CPU. The executable needs no more than any x86-64 has. Where it finds these features, it uses them on arrays and strings. */

#define SUPPORTS(feature) (__builtin_cpu_supports(feature) != 0)
void determineCPUFeatures(CPUFeatures *has) {
    *has = (CPUFeatures) {
        .fCX8 = 1, .fCMOV = 1, .fFXSR = 1, .fMMX = 1, .fSSE = 1, .fSSE2 = 1,
        .fSSE3 = SUPPORTS("sse3"), .fSSSE3 = SUPPORTS("ssse3"), .fSSE4_1 = SUPPORTS("sse4.1"), .fSSE4_2 = SUPPORTS("sse4.2"),
        .fPOPCNT = SUPPORTS("popcnt"), .fAVX = SUPPORTS("avx"), .fAVX2 = SUPPORTS("avx2"),
    };
}
int checkCPUFeatures(char *needed) { return 0; }
int checkCPUFeaturesOrExit(char *needed, char *message) { return 0; }
int JVM_ActiveProcessorCount(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
}

/* The container, whose own cgroup is at the top of what it sees of the hierarchy. */

static long memory_limit = -1;
int svm_container_initialize(int version) {
    FILE *file = fopen("/sys/fs/cgroup/memory.max", "re") ?: fopen("/sys/fs/cgroup/memory/memory.limit_in_bytes", "re");
    if (file) {
        if (fscanf(file, "%ld", &memory_limit) != 1 || memory_limit / getpagesize() >= sysconf(_SC_PHYS_PAGES)) memory_limit = -1;
        fclose(file);
    }
    return memory_limit > 0;
}
long svm_container_physical_memory(void) { return memory_limit; }
long svm_container_memory_limit_in_bytes(void) { return memory_limit; }
int svm_container_active_processor_count(void) { return JVM_ActiveProcessorCount(); }
jboolean JVM_IsUseContainerSupport(void) { return JNI_FALSE; }
jboolean JVM_IsContainerized(void) { return JNI_FALSE; }

/* The locale and the time zone. `install` copies the definitions into a header for the builder. */

#define SVM_LOCALE_INITIALIZATION_SUCCEEDED 0
#define SVM_LOCALE_INITIALIZATION_OUT_OF_MEMORY 1
typedef struct {
    char *display_language, *display_script, *display_country, *display_variant;
    char *format_language, *format_script, *format_country, *format_variant;
} svm_locale_props_t;

int svm_initialize_locale(void) {
    setlocale(LC_ALL, "");
    return SVM_LOCALE_INITIALIZATION_SUCCEEDED;
}
svm_locale_props_t *svm_get_locale(void) {
    static svm_locale_props_t english = {.display_language = "en", .format_language = "en"};
    return &english;
}
char *findJavaTZ_md(const char *java_home);
char *SVM_FindJavaTZmd(const char *mappings, int length) { return findJavaTZ_md(""); }

/* The clocks. */

static jlong nanos(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000L + now.tv_nsec;
}
jlong JVM_CurrentTimeMillis(JNIEnv *env, jclass type) { return nanos(CLOCK_REALTIME) / 1000000; }
jlong JVM_NanoTime(JNIEnv *env, jclass type) { return nanos(CLOCK_MONOTONIC); }
jlong Java_java_lang_System_currentTimeMillis(JNIEnv *env, jclass type) { return JVM_CurrentTimeMillis(env, type); }
jlong Java_java_lang_System_nanoTime(JNIEnv *env, jclass type) { return JVM_NanoTime(env, type); }
jlong JVM_GetNanoTimeAdjustment(JNIEnv *env, jclass type, jlong seconds) {
    jlong now = nanos(CLOCK_REALTIME);
    return labs(now / 1000000000L - seconds) >= 1L << 32 ? -1 : now - seconds * 1000000000L;
}

/* Signals. The handler counts each one, and wakes the Java thread that acts on them. */

static sem_t arrived;
static atomic_int is_open;
static atomic_long pending[NSIG];
static void count_signal(int signal) {
    int saved = errno;
    pending[signal]++;
    sem_post(&arrived);
    errno = saved;
}
void *cSunMiscSignal_signalHandlerFunctionPointer(void) { return count_signal; }
int cSunMiscSignal_open(void) { return atomic_exchange(&is_open, 1) ? 1 : sem_init(&arrived, 0, 0); }
int cSunMiscSignal_close(void) { return is_open = 0; }
int cSunMiscSignal_awaitSemaphore(void) { return sem_wait(&arrived) == 0 || errno == EINTR ? 0 : -1; }
int cSunMiscSignal_signalSemaphore(void) { return sem_post(&arrived); }
int cSunMiscSignal_signalRangeCheck(int signal) { return signal >= 0 && signal < NSIG; }
int cSunMiscSignal_checkPendingSignal(void) {
    for (int signal = 0; signal < NSIG; signal++) {
        if (pending[signal] > 0) {
            pending[signal]--;
            return signal;
        }
    }
    return -1;
}
int JVM_FindSignal(const char *name) {
    for (int signal = 1; signal < 32; signal++) {
        if (strcmp(name, sigabbrev_np(signal)) == 0) return signal;
    }
    return -1;
}
jboolean JVM_RaiseSignal(int signal) { return raise(signal) == 0; }

/* Functions of the C library with a variable number of arguments, which Java cannot call directly. */

int fprintfSD(FILE *out, const char *format, char *text, int number) { return fprintf(out, format, text, number); }
int openSII(const char *path, int flags, int mode) { return open(path, flags, mode); }
int openatISII(int directory, const char *path, int flags, int mode) { return openat(directory, path, flags, mode); }
void *mremapP(void *old, size_t old_size, size_t size, int flags, void *at) { return mremap(old, old_size, size, flags, at); }

/* The JDK's printing. Unlike the C library's, it fails where it has to cut text short. */

int jio_vsnprintf(char *buffer, size_t size, const char *format, va_list arguments) {
    int length = (intptr_t) size > 0 ? vsnprintf(buffer, size, format, arguments) : -1;
    return length >= 0 && (size_t) length >= size ? -1 : length;
}
int jio_snprintf(char *buffer, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vsnprintf(buffer, size, format, arguments);
    va_end(arguments);
    return length;
}
int jio_vfprintf(FILE *out, const char *format, va_list arguments) { return vfprintf(out, format, arguments); }
int jio_fprintf(FILE *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vfprintf(out, format, arguments);
    va_end(arguments);
    return length;
}
