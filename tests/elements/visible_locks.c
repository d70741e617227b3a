/* GLib's locks are in a library that ThreadSanitizer cannot see
 * into, so all that they protect would pass for a race. These stand in front of the real functions
 * and tell it the order that they impose. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <glib.h>
#include <sanitizer/tsan_interface.h>

/* Looked up on first use, since libraries take locks before any constructor here has run. */
#define REAL(name)                                  \
  ({                                                \
    static _Thread_local __typeof__ (&(name)) real; \
    if (!real)                                      \
      real = dlsym (RTLD_NEXT, #name);              \
    real;                                           \
  })

#define SHOW_LOCK(Type, prefix)                              \
  void prefix##_lock (Type *mutex)                           \
  {                                                          \
    REAL (prefix##_lock) (mutex);                            \
    __tsan_acquire (mutex);                                  \
  }                                                          \
  gboolean prefix##_trylock (Type *mutex)                    \
  {                                                          \
    const gboolean locked = REAL (prefix##_trylock) (mutex); \
    if (locked)                                              \
      __tsan_acquire (mutex);                                \
    return locked;                                           \
  }                                                          \
  void prefix##_unlock (Type *mutex)                         \
  {                                                          \
    __tsan_release (mutex);                                  \
    REAL (prefix##_unlock) (mutex);                          \
  }

SHOW_LOCK (GMutex, g_mutex)
SHOW_LOCK (GRecMutex, g_rec_mutex)

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_cond_wait) (cond, mutex);
  __tsan_acquire (mutex);
}

gboolean
g_cond_wait_until (GCond *cond, GMutex *mutex, gint64 end_time)
{
  __tsan_release (mutex);

  const gboolean signalled = REAL (g_cond_wait_until) (cond, mutex, end_time);

  __tsan_acquire (mutex);
  return signalled;
}
