/* Hints and builtins of GCC and Clang. */
#ifndef FF_BASE_COMPILER_H
#define FF_BASE_COMPILER_H

#define FF_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define FF_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define FF_INLINE static inline __attribute__((always_inline))
#define FF_NOINLINE __attribute__((noinline))
#define FF_COLD __attribute__((cold, noinline))

/* Keeps an `if` from becoming a conditional move, which would make what follows wait for the test.
 */
#define FF_KEEP_BRANCH() __asm__("")

/* Data of the library's own, which needs no lookup through the table of a shared object. */
#ifdef _WIN32
#define FF_HIDDEN
#else
#define FF_HIDDEN __attribute__((visibility("hidden")))
#endif

#ifdef __MINGW32__
#define FF_PRINTF(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#else
#define FF_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#endif

#define FF_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define FF_MIN(a, b) ((a) < (b) ? (a) : (b))
#define FF_MAX(a, b) ((a) > (b) ? (a) : (b))

#endif
