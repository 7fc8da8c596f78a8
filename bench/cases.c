#include "bench/cases.h"

#include <stddef.h>

// clang-format off
const char *const headline_cases[] = {
    "scan,u32", "compact,u32", "reduce,u32",
    "scan,u32,n=1000", "compact,u32,n=1000", "reduce,u32,n=1000",
    "scan,u8", "scan,u16", "scan,f32", "scan,u64", "scan,u32,offset=1",
    "compact,u8", "compact,u32,mask=bit", "compact,u32,mask=u8", "compact,u32,mask=u32",
    "compact,u32,offset=1", "reduce,u32,offset=1", "reduce,f32,op=argmin",
    "partition,u32", "unique,u32", "run-length,u32", "reduce-by-key,u32", "scan-by-key,u32",
    "segmented-reduce,u32,run=1000", "histogram,u32", "histogram,f32", "histogram,u32,data=constant",
    "sort,u32", "sort,u32,bits=20", "sort,u32,values=u32", "gather,u32", "scatter,u32",
    "transform,u32",
    "scan-rows,u32,run=1000", "reduce-rows,u32,run=8192,inner=8192", "search,u32", "merge,u32",
    NULL};

const char *const sweep_cases[] = {
    /* Every type. */
    "scan,i8", "scan,i16", "scan,i32", "scan,i64", "scan,f16", "scan,f64", "scan,u8,to=u32",
    "reduce,u8", "reduce,i8", "reduce,u16", "reduce,i16", "reduce,i32", "reduce,u64", "reduce,i64",
    "reduce,f16", "reduce,f32", "reduce,f64", "reduce,u32,to=u64",
    "compact,i8", "compact,u16", "compact,i16", "compact,i32", "compact,u64", "compact,i64",
    "compact,f16", "compact,f32", "compact,f64",
    "sort,u8", "sort,i8", "sort,u16", "sort,i16", "sort,i32", "sort,u64", "sort,i64", "sort,f16",
    "sort,f32", "sort,f64",
    "partition,u64", "unique,u64", "run-length,u64", "reduce-by-key,f32", "scan-by-key,f32",
    "segmented-reduce,f32,run=1000", "histogram,u8", "gather,u64", "scatter,u64",
    "transform,u8", "transform,f32", "transform,u64",
    /* Operators and outputs. */
    "scan,u32,exclusive", "scan,u32,in-place", "scan,u32,op=max", "scan,u32,op=custom",
    "reduce,u32,op=min", "reduce,f32,op=max", "reduce,u32,op=custom", "compact,u32,indices",
    "mask,u32", "mask,u32,to=u8", "partition,u32,joined", "sort,u32,descending",
    "sort,u32,in-place", "sort,u32,indices", "sort,u32,values=u64",
    "sort,u32,values=u32,value-width=5",
    "sort,u32,rows=8", "sort,u32,rows=1000,values=u32", "sort,u32,rows=8,offsets",
    "sort,u32,rows=100,offsets", "sort,u32,rows=1000,offsets", "sort,u32,rows=10000,offsets",
    "sort,u32,rows=1e6,offsets", "sort,u32,rows=2^20,offsets,uneven", "sort,u32,less",
    "sort,u32,top=100", "sort,u32,top=65536",
    /* Layouts. */
    "scan,u8,offset=3", "sort,u32,offset=1", "scan,u32,stride=3", "reduce,u32,stride=3",
    "compact,u32,stride=3", "scan,f32,width=4", "reduce,f32,width=3", "compact,u32,width=2",
    "compact,u8,width=7", "gather,f32,width=4",
    /* Data. */
    "compact,u32,kept=0.001", "compact,u32,kept=0.999", "partition,u32,kept=0.001",
    "sort,u32,data=sorted", "sort,u32,data=reversed", "sort,u32,data=constant",
    "sort,u32,data=few", "sort,u32,data=skewed", "unique,u32,data=random",
    "run-length,u32,run=1000", "run-length,u32,data=constant", "reduce-by-key,u32,run=1",
    "reduce-by-key,u32,run=1000", "scan-by-key,u32,run=1000", "segmented-reduce,u32,run=8",
    "segmented-reduce,u32,run=100",
    "segmented-reduce,u32,run=100000", "segmented-reduce,u32,uneven", "histogram,u32,bins=4",
    "histogram,u32,bins=4096", "histogram,u32,bins=1000000", "histogram,u32,data=skewed",
    "gather,u32,data=sorted",
    /* Data shaped like users'. */
    "sort,f32,data=normal", "sort,f64,data=normal", "sort,f32,data=normal,values=u32",
    "sort,u32,data=zipf", "sort,u64,data=zipf", "sort,u32,data=zipf,values=u32",
    "sort,u32,data=morton,bits=30", "sort,u32,data=morton,bits=30,values=u32",
    "sort,u64,data=morton,bits=63,values=u32", "sort,u64,data=tile-depth,values=u32",
    "sort,u32,data=nearly-sorted", "sort,u32,data=nearly-sorted,values=u32",
    "sort,u32,data=skewed,values=u32", "sort,u32,data=few,values=u32",
    "sort,u64,values=u32", "sort,u64,values=u64", "sort,u32,rows=100,offsets,power-law",
    "segmented-reduce,u32,power-law", "segmented-reduce,f32,run=100,power-law",
    "scan-rows,u32,run=100,power-law", "histogram,f32,data=normal", "histogram,u32,data=zipf",
    /* Rows, axes and sorted keys. */
    "scan-rows,u32,run=8", "scan-rows,u32,run=1e6", "scan-rows,u32,run=4,inner=1",
    "scan-rows,u32,run=8192,inner=1", "scan-rows,u32,run=4,inner=2^24",
    "scan-rows,u32,run=8192,inner=8192", "scan-rows,u32,run=2^24,inner=4",
    "reduce-rows,u32,run=4,inner=1", "reduce-rows,u32,run=8192,inner=1",
    "reduce-rows,u32,run=4,inner=2^24", "reduce-rows,u32,run=2^24,inner=4",
    "search,u32,data=sorted", "search,f32", "merge,u64", "find,u32",
    /* Ways of calling. */
    "scan,u32,filled=0.01", "compact,u32,filled=0.01", "reduce,u32,filled=0.01",
    "sort,u32,filled=0.01", "scan,u32,out-of-order", "compact,u32,out-of-order",
    "reduce,u32,out-of-order", "sort,u32,out-of-order", "scan,u32,call=lookup",
    "scan,u32,call=host", "compact,u32,call=host", "reduce,u32,call=host",
    "scan,u32,n=1000,start=cold", "scan,u32,n=1000,start=cached",
    "compact,u32,n=1000,start=cold", "compact,u32,n=1000,start=cached",
    "reduce,u32,n=1000,start=cold", "reduce,u32,n=1000,start=cached",
    "sort,u32,n=1000,start=cold", "sort,u32,n=1000,start=cached",
    NULL};
// clang-format on

const char sweep_sizes[] = "1,1000,50021,2^20,12345679,2^26,2^28";
