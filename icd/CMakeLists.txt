target_sources(cltick PRIVATE contexts.c door.c enqueue_buffer.c enqueue_control.c enqueue_image.c
                              events.c extensions.c layer.c lookup.c meter.c meter_usm.c platform.c
                              programs.c queues.c)

# -Bsymbolic: each copy of the library calls itself, not another copy or the loader.
# nodelete: drivers keep pointers to our callbacks, and a loader may unload its layers.
# --as-needed: the loader is found at run time, so a preloaded cltick brings none into a process.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(cltick PROPERTIES C_VISIBILITY_PRESET hidden LINK_DEPENDS ${exports})
target_link_options(cltick PRIVATE LINKER:--version-script=${exports} LINKER:-Bsymbolic
                                   LINKER:-z,nodelete LINKER:--as-needed)
