target_sources(cltick PRIVATE call.c collect.c command.c names.c pending.c recorder.c)
