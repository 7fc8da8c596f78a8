#include "runtime/event/tables.h"

struct lock tables_guard;
