/* The program's completion callbacks. It may release an event and then ask for its times in the
 * callback, so the record has to last until then. */
#ifndef CLTICK_RUNTIME_TIME_CALLBACK_H
#define CLTICK_RUNTIME_TIME_CALLBACK_H

#include <cltick.h>
#include <stdbool.h>

struct event_record;

typedef void(CL_CALLBACK *event_callback)(cl_event, cl_int, void *);

/* clSetEventCallback. */
cl_int callback_register(cl_event event, cl_int moment, event_callback function, void *user_data);

/* Whether this thread is inside one. */
bool callback_is_running(void);

/* Whether it is inside the one that announces this command's completion. Some drivers update the
 * event's status only afterwards. */
bool callback_says_complete(const struct event_record *record);

/* Frees the callbacks of cancelled commands, on drivers that will never run them. */
void callback_release_dropped(void);

#endif
