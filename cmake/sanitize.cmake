set(CLTICK_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")

if(CLTICK_SANITIZE)
  add_compile_options(-fsanitize=${CLTICK_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${CLTICK_SANITIZE})

  # A program that was built without the sanitizer must preload this to load the library.
  if(CLTICK_SANITIZE MATCHES thread)
    set(runtime libtsan.so)
  else()
    set(runtime libasan.so)
  endif()
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=${runtime}
                  OUTPUT_VARIABLE CLTICK_SANITIZER_RUNTIME OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
