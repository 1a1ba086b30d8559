/* Linked into every program that is built with ThreadSanitizer.
 *
 * libuv closes descriptors with a raw system call, and the sanitizer does not intercept openat. It
 * would see neither the end of a socket nor the start of a file that reuses its number, and report
 * a race between the two. This sends libuv's call through close(), which the sanitizer does see. */
#include <dlfcn.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
long syscall(long number, ...) {
    long arguments[6];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++)
        arguments[i] = va_arg(list, long);
    va_end(list);
    if (number == SYS_close) return close((int)arguments[0]);
    long (*real)(long, ...);
    *(void **)&real = dlsym(RTLD_NEXT, "syscall");
    return real(number, arguments[0], arguments[1], arguments[2], arguments[3], arguments[4],
                arguments[5]);
}
