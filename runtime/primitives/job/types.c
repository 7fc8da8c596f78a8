#include "runtime/primitives/job/types.h"

const struct type_info type_info[CLTICK_BIT + 1] = {
    [0] = {"no type", "uchar", "uchar", 0},
    [CLTICK_U8] = {"CLTICK_U8", "uchar", "uchar", 1},
    [CLTICK_I8] = {"CLTICK_I8", "char", "char", 1},
    [CLTICK_U16] = {"CLTICK_U16", "ushort", "ushort", 2},
    [CLTICK_I16] = {"CLTICK_I16", "short", "short", 2},
    [CLTICK_U32] = {"CLTICK_U32", "uint", "uint", 4},
    [CLTICK_I32] = {"CLTICK_I32", "int", "int", 4},
    [CLTICK_U64] = {"CLTICK_U64", "ulong", "ulong", 8},
    [CLTICK_I64] = {"CLTICK_I64", "long", "long", 8},
    [CLTICK_F16] = {"CLTICK_F16", "half", "float", 2},
    [CLTICK_F32] = {"CLTICK_F32", "float", "float", 4},
    [CLTICK_F64] = {"CLTICK_F64", "double", "double", 8},
    [CLTICK_BIT] = {"CLTICK_BIT", "uchar", "uchar", 0},
};

const char *types_describe(cl_uint set)
{
    switch (set) {
    case TYPES_INDEX:
        return "CLTICK_U32, CLTICK_I32, CLTICK_U64 or CLTICK_I64";
    case TYPES_INTEGER:
        return "an integer type";
    case TYPES_NUMBER:
        return "an integer or float type";
    case TYPES_MASK:
        return "CLTICK_BIT or an integer type";
    default:
        return "one of CLTICK_U8 to CLTICK_BIT";
    }
}
