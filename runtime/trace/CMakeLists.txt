target_sources(cltick PRIVATE writer.c)
