target_sources(cltick PRIVATE call.c)
