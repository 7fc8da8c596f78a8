/* The program's completion callbacks. It may release an event and then ask for its times in the
 * callback, so the record has to last until then. */
#ifndef CLTICK_RUNTIME_TIME_CALLBACK_H
#define CLTICK_RUNTIME_TIME_CALLBACK_H

#include <cltick.h>

typedef void(CL_CALLBACK *event_callback)(cl_event, cl_int, void *);

/* clSetEventCallback. */
cl_int callback_register(cl_event event, cl_int moment, event_callback function, void *user_data);

/* Frees the callbacks of cancelled commands, on drivers that will never run them. */
void callback_release_dropped(void);

#endif
