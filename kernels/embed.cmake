# Writes the sources under FOLDER into OUTPUT, as the table that source.h declares.
file(GLOB_RECURSE paths RELATIVE ${FOLDER} ${FOLDER}/*.cl ${FOLDER}/*.h)
set(table "")
foreach(path IN LISTS paths)
  file(READ ${FOLDER}/${path} digits HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" text "${digits}")
  string(APPEND table "    {\"${path}\", \"${text}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"runtime/primitives/compile/source.h\"\n\n"
                     "const struct kernel_file kernel_files[] = {\n${table}    {NULL, NULL},\n};\n")
