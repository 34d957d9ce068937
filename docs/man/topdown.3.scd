topdown(3)

# NAME

libtopdown - per-thread pipeline slots, for regions and profilers

# SYNOPSIS

```
#include <topdown.h>    /* pkg-config --cflags --libs topdown */

TOPDOWN_BEGIN(name);  TOPDOWN_END();  TOPDOWN_SCOPE(name);

int topdown_configure(const struct topdown_options *, struct topdown_error *);
int topdown_status(struct topdown_error *);

int topdown_thread_open(const struct topdown_options *, struct topdown_error *);
void topdown_thread_close(void);
int topdown_sample(struct topdown_sample *);
int topdown_subtract(const struct topdown_sample *earlier,
        const struct topdown_sample *later, struct topdown_breakdown *);
int topdown_pause(void);
int topdown_resume(void);

int topdown_switch(struct topdown_context *from, const struct topdown_context *to);
int topdown_context_read(const struct topdown_context *, struct topdown_breakdown *);

int topdown_snapshot_take(struct topdown_snapshot **);
int topdown_snapshot_row(const struct topdown_snapshot *, size_t, struct topdown_row *);
void topdown_snapshot_free(struct topdown_snapshot *);
```

# DESCRIPTION

Start each struct with *TOPDOWN_INIT(*_tag_*)*, which sets its size. A figure that was not measured is
NaN, and a breakdown's _reason_ then says why.

The macros mark regions of the calling thread. They nest, need no set-up, and vanish under
*-DTOPDOWN_DISABLE*. Under *topdown*(1) they appear in its report. *topdown_configure()* sets the options
of threads that open later, and *topdown_status()* says why nothing is measured.

*topdown_thread_open()* opens the calling thread for *topdown_sample()*, and *topdown_subtract()* turns two
of its samples into a breakdown. Both of those are safe in a signal handler. Work between
*topdown_pause()* and *topdown_resume()* is left out.

*topdown_switch()*, called before a change of stacks, saves the open regions and the work of one fibre and
continues those of another. *topdown_context_read()* gives a fibre's totals.

*topdown_snapshot_take()* copies the regions of all threads while they run. *topdown_snapshot_row()* gives
the rows in tree order: first the sum of all threads, then each thread.

# RETURN VALUE

0, or a negative errno: *EINVAL* for a bad size or option, *EBADF* if the thread is not open, *EBUSY* if it
is open with other options, *ENODEV* with no usable PMU, *EACCES* without permission, and *ENOENT* past the
last row. A *struct topdown_error* gets the cause, a message and a fix.

# ENVIRONMENT

*TOPDOWN_METHOD*, *TOPDOWN_SCOPE*, *TOPDOWN_LEVEL* and *TOPDOWN_EVENTS* stand in for options left zero.
With *TOPDOWN_OFF* set, no counter is opened.

# SEE ALSO

*topdown*(1)
