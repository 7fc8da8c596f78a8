/* Each line costs one kernel build in every class that runs it, so the lists cover every type,
 * operator, kind of width and output at least once, not every combination. */
#include "tests/primitives/properties/properties.h"

static const char *const variants_Scan[] = {
    "input=u32,output=u32",
    "input=u32,output=u32,in_place,extra=u32",
    "input=u8,output=u8",
    "input=u16,output=u16,device_count=i32",
    "input=u64,output=u64,extra=u64",
    "input=f32,output=f32,extra=f32",
    "input=f64,output=f64,device_count=i64",
    "input=f16,output=f16",
    "input=u8,output=u32",
    "input=i16,output=i64,extra=i64,device_count=u32",
    "input=bit,output=u32,extra=u32",
    "input=i8,output=i8,op=min,device_count=u64",
    "input=i32,output=i32,op=max",
    "input=f32,output=f32,op=min,device_count=u32",
    "input=f16,output=f32,op=max",
    "input=i32,output=i32,op=product,device_count=u64",
    "input=f32,output=f32,op=product,in_place",
    "input=u16,output=u16,op=and,device_count=u32",
    "input=u8,output=u8,op=or",
    "input=i64,output=i64,op=xor,device_count=u64",
    "input=f32x4,output=f32x4",
    "input=u16x3,output=u32x3,extra=u32x3,device_count=u32",
    "input=i16x5s,output=i16x5s,op=max",
    "input=u32s,output=u32s,in_place,device_count=u64",
    "input=u8,output=u8,custom",
    "input=u32x3,output=u32x3,custom,extra=u32x3,device_count=u32",
    "input=u64x5,output=u64x5,custom",
    "input=u16,output=u32,map,device_count=u64",
    "output=u64,map",
    "input=u32,output=u32,statement,in_place",
    "input=u16,statement,custom,device_count=u32",
    NULL,
};

static const char *const variants_Reduce[] = {
    "input=u32,output=u32",
    "input=i32,output=i32,op=min,device_count=u32",
    "input=u64,output=u64,op=max",
    "input=f32,output=f32",
    "input=f16,output=f16,device_count=u64",
    "input=i8,output=f64",
    "input=u8,output=u64",
    "input=bit,output=u64,device_count=u32",
    "input=u16,output=u16,op=product",
    "input=i64s,output=i64,op=and,device_count=u64",
    "input=u8x16,output=u8x16,op=xor",
    "input=f32x3s,output=f32x3,op=max,device_count=u32",
    "input=f32,output=f32,op=min,indices=u32",
    "input=i16,op=max,indices=u64",
    "input=f64,output=f64,op=max,indices=i32,device_count=i64",
    "input=u32x4,output=u32x4,custom",
    "input=u32,output=u32,custom,device_count=u32",
    "input=f32,output=f32,map",
    NULL,
};

static const char *const variants_Compact[] = {
    "input=u32,output=u32,mask=u8,count=u32",
    "input=u32,output=u32,predicate,count=u32",
    "input=u32,output=u32,mask=bit,count=u64,device_count=u32",
    "input=u8,output=u8,predicate,indices=i32,count=i32",
    "input=u8,output=u8,mask=bit,device_count=u64",
    "input=f16,output=f16,predicate,count=u32",
    "input=f64,output=f64,mask=u32,indices=u64,device_count=u32",
    "input=f32x3,output=f32x3,predicate,count=u32",
    "input=u32x2,output=u32x2,mask=i64,count=u32,device_count=u64",
    "input=u8x84,output=u8x84,mask=u8,count=u32",
    "input=i16s,output=i16s,mask=u16s,count=u32,device_count=u32",
    "mask=bit,indices=i32,count=i64",
    "mask=u64,predicate,indices=u64,device_count=u64",
    "input=f32,predicate,count=u64",
    "input=u32,predicate,in_place,count=u32",
    "input=u16,output=u16,predicate,statement,device_count=u32",
    "input=i8,mask=bit,statement",
    "mask=u8,values=f32x3s,column,in_place,count=u32,device_count=u64",
    NULL,
};

static const char *const variants_Mask[] = {
    "input=u32,output=bit,predicate",
    "input=f32,output=u8,predicate,device_count=u32",
    "input=i8x4s,output=i32s,predicate",
    "mask=u16,output=bit,predicate,device_count=u64",
    NULL,
};

static const char *const variants_Partition[] = {
    "input=u32,output=u32,mask=u8,count=u32",
    "input=f32,output=f32,predicate,extra=f32,count=u64,device_count=u32",
    "input=u8,output=u8,predicate",
    "input=u16x5s,output=u16x5,mask=bit,extra=u16x5s,device_count=u64",
    "input=u32,mask=u8,in_place,statement,values=u8,column",
    "input=i16,output=i16,predicate,extra=i16,values=u64,column,device_count=u32",
    "mask=bit,values=u16x5,column",
    NULL,
};

static const char *const variants_Unique[] = {
    "input=u32,output=u32,count=u32",
    "input=f32,output=f32,indices=i64,count=i64,device_count=i32",
    "input=u8x3s,output=u8x3",
    "input=f16,count=u32,device_count=u64",
    "input=u32,in_place,statement,values=u64,column,count=u32,device_count=u32",
    NULL,
};

static const char *const variants_RunLength[] = {
    "input=u32,output=u32,indices=u32,count=u32",
    "input=u8,indices=i64,count=u64,device_count=u32",
    "input=f64x2,output=f64x2s,indices=i32s,device_count=u64",
    NULL,
};

static const char *const variants_ReduceByKey[] = {
    "keys=u32,input=u32,output=u32,extra=u32,count=u32",
    "keys=f32,input=f32,output=f32,extra=f32,count=u64,device_count=u32",
    "keys=u8,input=i16x2s,output=i64x2,op=min",
    "keys=u64x2,input=u32x3,output=u32x3,custom,count=i32,device_count=i64",
    "keys=i16s,output=u32,map,extra=i16",
    NULL,
};

static const char *const variants_ScanByKey[] = {
    "keys=u32,input=u32,output=u32",
    "keys=f64,input=f32,output=f32,in_place,device_count=u32",
    "keys=u8x3,input=u8,output=u64s,op=max",
    "keys=u16,input=u16x4,output=u16x4,custom,device_count=u64",
    NULL,
};

static const char *const variants_SegmentedReduce[] = {
    "keys=u32,input=u32,output=u32",
    "keys=u64,input=f32,output=f32,op=min,device_count=u32",
    "keys=i32s,input=u32x3s,output=u32x3,custom",
    "keys=i64,input=u8,output=f32,map,device_count=u64",
    NULL,
};

static const char *const variants_ReduceRows[] = {
    "input=u32,output=u32,axis",
    "keys=u32,input=f32,output=f32,op=min,indices=u32,device_count=u32",
    "input=i16,op=max,indices=i64",
    "input=f32,output=f32,op=max,indices=u32,axis",
    "input=u32x3s,output=u32x3,custom,axis,device_count=u64",
    "input=u8,output=f32,map,axis",
    NULL,
};

static const char *const variants_ScanRows[] = {
    "keys=u32,input=u32,output=u32",
    "input=f32,output=f32,in_place,device_count=u32",
    "input=f32,output=f32,in_place,axis",
    "input=u32x3s,output=u32x3,custom,axis,device_count=i64",
    "keys=i64s,input=u8,output=u32s,map,device_count=u64",
    NULL,
};

static const char *const variants_Search[] = {
    "input=u32,keys=u32,indices=u32",
    "input=f64s,keys=f64,indices=i64,extra=u32s,descending,device_count=u32",
    "input=i8,indices=i32,extra=u64",
    NULL,
};

static const char *const variants_Merge[] = {
    "input=u32,output=u32",
    "input=f16s,output=f16,values=u8x5,extra=u8x5s,count=u32,descending,device_count=i32",
    "input=i64,indices=i64",
    "input=f32,output=f32,values=u32,extra=u32",
    NULL,
};

static const char *const variants_Find[] = {
    "mask=u8,indices=u32",
    "input=i32s,predicate,indices=i64,device_count=u32",
    NULL,
};

static const char *const variants_Sort[] = {
    "input=u32,output=u32",
    "input=u32,values=u32,in_place",
    "input=f32,output=f32,indices=u32,descending",
    "input=i8,output=i8,values=u16,extra=u16,device_count=u32",
    "input=u8,in_place,descending",
    "input=i16s,output=i16s,values=f32x3s,extra=f32x3,device_count=u64",
    "input=f16,in_place",
    "input=i32,indices=i64,device_count=i32",
    "input=u64,values=u8x84,extra=u8x84",
    "input=i64,in_place,values=u64,descending",
    "input=f64,output=f64,device_count=u64",
    "input=u32,output=u32,map,values=u16x3,extra=u16x3s,column,indices=u32",
    "input=u32,map,in_place,values=u64,column,device_count=u32",
    NULL,
};

static const char *const variants_SortRows[] = {
    "keys=u32,input=u32,output=u32",
    "input=i32,in_place,descending,device_count=u32",
    "keys=u32,input=f64,in_place,descending",
    "keys=i64,input=f32,output=f32,indices=u64,values=u8x6,extra=u8x6s,descending,device_count=i32",
    "custom,input=f64s,in_place,values=u32,indices=u32",
    "custom,input=i8,indices=i32,device_count=u64",
    "custom,input=f32,in_place,descending,device_count=u32",
    NULL,
};

static const char *const variants_SortBy[] = {
    "input=u32,output=u32",
    "input=i16x2,in_place,values=u64,indices=u32,device_count=u32",
    "input=u32x5s,values=f32x3,extra=f32x3",
    NULL,
};

static const char *const variants_TopK[] = {
    "input=u32,output=u32,descending",
    "input=f64s,indices=i64,values=u8x5,extra=u8x5s,device_count=u32",
    "input=f16,output=f16,indices=u32,descending",
    NULL,
};

static const char *const variants_TopKRows[] = {
    "input=u32,output=u32,descending",
    "custom,input=f32,output=f32,indices=u32,device_count=u32",
    "keys=u64,input=i16,output=i16,indices=u64,values=u32,extra=u32,descending,device_count=i32",
    NULL,
};

static const char *const variants_Gather[] = {
    "indices=u32,input=u32,output=u32",
    "indices=i64,input=f32x3,output=f32x3s,values=u8s,extra=u8,device_count=u32",
    "indices=i8s,input=u8x84,output=u8x84,device_count=u64",
    NULL,
};

static const char *const variants_Scatter[] = {
    "indices=u32,input=u32,output=u32",
    "indices=i32,input=f16x5s,output=f16x5,values=f64,extra=f64s,device_count=u32",
    "indices=u64,input=u8,output=u8,device_count=u64",
    "indices=i32,count=u64s,device_count=u32",
    NULL,
};

static const char *const variants_Transform[] = {
    "input=u32,output=u32",
    "input=f32,output=f32,map,in_place,device_count=u32",
    "input=u8,output=u64s,map,statement",
    "input=f16x3s,output=f32x3,device_count=i64",
    "input=bit,output=u8",
    "output=u16,map",
    "input=i16,statement,device_count=u64",
    NULL,
};

static const char *const variants_Histogram[] = {
    "input=u32,output=u32",
    "input=f32,output=u64,device_count=u32",
    "input=u8,output=u32",
    "input=i64s,output=u32s",
    "input=i16,output=i64,device_count=u64",
    "input=f16,output=i32",
    "input=f64,output=u32,device_count=u32",
    "input=u8,output=u32,closed,map",
    "input=i32,output=u32,closed",
    "input=f32,output=u32,closed,edges,map,device_count=u32",
    "input=f32,values=f32,output=f32,closed,device_count=u32",
    "input=i16,values=u8s,output=u64,edges",
    "input=u8,values=i16,output=f64",
    NULL,
};

#define LIST(Name, desc_type) variants_##Name,
const char *const *const variants[PRIMITIVE_COUNT] = {CLTICK_FOR_EACH_PRIMITIVE(LIST)};

struct trial plain_trial(enum primitive_id primitive, cl_context context, cl_command_queue queue,
                         size_t length)
{
    return (struct trial){.context = context,
                          .queue = queue,
                          .primitive = primitive,
                          .variant = variant_parse(variants[primitive][0]),
                          .random = {length},
                          .covered = length};
}

bool property_holds(struct trial *trial)
{
#define FUNCTION(Name, desc_type) try_##Name,
    static void (*const tries[])(struct trial *) = {CLTICK_FOR_EACH_PRIMITIVE(FUNCTION)};
    trial_begin(trial);
    tries[trial->primitive](trial);
    return trial_end(trial);
}
