target_sources(cltick PRIVATE call.c collector.c command.c names.c pending.c process.c recorder.c)
