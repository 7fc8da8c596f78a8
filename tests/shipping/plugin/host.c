/* Like an interpreter, it knows nothing of OpenCL. It opens each argument out of sight of the
 * others, then runs those that are plug-ins, and at last prints how many loaders it has. */
#include <dlfcn.h>
#include <err.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

static int count_loader(struct dl_phdr_info *object, size_t size, void *count)
{
    (void)size;
    *(int *)count += strstr(object->dlpi_name, "/libOpenCL") != NULL;
    return 0;
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (!dlopen(argv[i], RTLD_NOW | RTLD_LOCAL))
            errx(1, "%s", dlerror());
    for (int i = 1; i < argc; i++) {
        void (*run)(void) = __extension__(void (*)(void)) dlsym(dlopen(argv[i], RTLD_NOW), "run");
        if (run)
            run();
    }
    int loaders = 0;
    dl_iterate_phdr(count_loader, &loaders);
    printf("loaders %d\n", loaders);
    return 0;
}
