target_sources(cltick PRIVATE origin.c writer.c)

# The command's half of the format.
add_library(cltick_trace INTERFACE)
target_sources(cltick_trace INTERFACE decode.c header.c origin.c reader.c)
