add_subdirectory(layer)
add_subdirectory(profiler)
