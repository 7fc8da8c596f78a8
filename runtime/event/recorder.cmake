target_sources(cltick PRIVATE recorder.c recorder_command.c recorder_names.c recorder_pending.c
                              recorder_sweep.c)
