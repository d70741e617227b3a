/* SPDX-License-Identifier: MIT */
/* GLib's locks are in a library that ThreadSanitizer cannot see
 * into, so all that they protect would pass for a race. These stand in front of the real functions
 * and tell it the order that they impose. */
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
  void prefix##_lock (__typeof__ (Type) *mutex)              \
  {                                                          \
    REAL (prefix##_lock) (mutex);                            \
    __tsan_acquire (mutex);                                  \
  }                                                          \
  gboolean prefix##_trylock (__typeof__ (Type) *mutex)       \
  {                                                          \
    const gboolean locked = REAL (prefix##_trylock) (mutex); \
    if (locked)                                              \
      __tsan_acquire (mutex);                                \
    return locked;                                           \
  }                                                          \
  void prefix##_unlock (__typeof__ (Type) *mutex)            \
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

/* In the sanitizer's runtime, but in none of its headers. */
void AnnotateIgnoreWritesBegin (const char *file, int line);
void AnnotateIgnoreWritesEnd (const char *file, int line);

/* GStreamer frees a message or a buffer with this, after an atomic count that is as invisible. */
void
g_slice_free1 (gsize block_size, gpointer mem_block)
{
  AnnotateIgnoreWritesBegin (__FILE__, __LINE__);
  REAL (g_slice_free1) (block_size, mem_block);
  AnnotateIgnoreWritesEnd (__FILE__, __LINE__);
}
