add_library(fake_driver SHARED commands.c device.c events.c objects.c personalities.c
                               platform.c programs.c)
target_include_directories(fake_driver PUBLIC ${PROJECT_SOURCE_DIR} ${OpenCL_INCLUDE_DIRS})
target_link_libraries(fake_driver PRIVATE Threads::Threads)
target_link_options(fake_driver PRIVATE LINKER:-z,nodelete)
set_target_properties(fake_driver PROPERTIES C_VISIBILITY_PRESET hidden)

# It runs no kernel, so every check of its compiler would fail.
set(CLTICK_DRIVER_fake OCL_ICD_VENDORS=$<TARGET_FILE:fake_driver> CLTICK_CHECK=never PARENT_SCOPE)
