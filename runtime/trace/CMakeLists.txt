target_sources(cltick PRIVATE origin.c writer.c)
