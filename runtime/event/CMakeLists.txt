file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(cltick PRIVATE ${sources})
