#include "runtime/event/command.h"

cl_int command_begin(struct command *command, struct queue *queue)
{
    struct launch *launch = &command->launch;
    launch->blocking = command->what.blocking;
    launch->wait_count = command->what.wait_count;
    launch->wait_list = command->what.wait_list;
    launch->event = command->event;
    cl_int status = launch_begin(launch, queue, command->kind, command_open(command, queue));
    if (status == CL_SUCCESS)
        return status;
    /* A command that only the recorder wanted a record of must not fail for that. */
    if (!command->event && !command->is_in_range)
        return launch_begin(launch, queue, command->kind, NEED_NOTHING);
    return command_close(command, status, NULL);
}

cl_int command_end(struct command *command, cl_int status)
{
    status = launch_end(&command->launch, status);
    return command_close(command, status, command->launch.record);
}
