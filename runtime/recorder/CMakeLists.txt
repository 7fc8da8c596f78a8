target_sources(cltick PRIVATE call.c collector.c command.c functions.c names.c pending.c process.c
                              programs.c python.c recorder.c stacks.c table.c)
