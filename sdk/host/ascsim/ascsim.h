/* The C interface of libascsim.so. docs/library.md is its reference, and has the keys of the JSON texts.
 *
 * It works on the process's one device, which the acl calls use too, and may be called from any thread. No call throws
 * or ends the process. A text that a call gives out lasts until the same thread's next call. */
#ifndef ASCSIM_ASCSIM_H
#define ASCSIM_ASCSIM_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The values are the command's exit codes. */
typedef enum ascsim_status {
  ASCSIM_OK = 0,
  ASCSIM_FAILED = 1, /* the launch has a finding that fails it */
  ASCSIM_BAD_INPUT = 2,
  ASCSIM_NO_VERDICT = 3 /* something is not modelled, or a limit was reached */
} ascsim_status;

/* Why this thread's latest call did not give ASCSIM_OK. */
const char* ascsim_error(void);

/* Changes the settings that the JSON object names: chip and cores, which are fixed once the device is in use; strict,
 * werror, timeout, work_limit, auto_sync, quiet, label, skipped, expected and save_next_launch. */
ascsim_status ascsim_configure(const char* settings);
/* Stops the launch that is running. Safe in a signal handler. */
void ascsim_interrupt(void);

/* Memory. A view is an address within an allocation, and one address may be passed for several parameters. */

enum {
  ASCSIM_ZEROS = 1,          /* it starts defined; otherwise no byte is */
  ASCSIM_SCRATCH = 2,        /* a kernel may leave anything in it */
  ASCSIM_WORKSPACE = 4,      /* scratch, with the library's reserved 16 MiB before the address that is given out */
  ASCSIM_HOST_VISIBLE = 8,   /* host code may use it in place, and tells of its writes with ascsim_set_defined */
  ASCSIM_MAYBE_SCRATCH = 16, /* as with aclrtMalloc, what a kernel leaves in it is judged when the host copies it */
  ASCSIM_OUTPUT = 32,        /* the next launch is reported if it leaves it untouched */
  ASCSIM_UNDEFINED = 64      /* only for registered memory, which otherwise starts defined */
};

/* `name` may be null: a launch names an allocation after its parameter. Memory from aclrtMalloc serves as well. */
ascsim_status ascsim_allocate(size_t bytes, const char* name, unsigned flags, void** address);
ascsim_status ascsim_free(void* address);
/* Lets the calls of this header take addresses within the host's own memory, as if it were one allocation. `flags` may
 * have ASCSIM_SCRATCH and ASCSIM_UNDEFINED. A kernel's stores are there when its call returns. */
ascsim_status ascsim_register(void* host, size_t bytes, const char* name, unsigned flags);
ascsim_status ascsim_unregister(void* host);
/* These copy at once and report nothing. aclrtMemcpy and aclrtMemcpyAsync are the checked copies. */
ascsim_status ascsim_write(void* address, const void* from, size_t bytes);
ascsim_status ascsim_read(void* to, const void* address, size_t bytes);
ascsim_status ascsim_set_defined(void* address, size_t bytes, int is_defined);
/* As JSON, counted from `address`: [[begin, end], ...]. */
ascsim_status ascsim_undefined_ranges(const void* address, size_t bytes, const char** ranges);

/* In place of a stream: the work has ended when the call returns. A null stream is the default one. */
#define ASCSIM_NO_STREAM ((void*)-1)

/* Runs of `run_bytes` each, in `rank` dimensions. Strides are in bytes, and not negative. */
typedef struct ascsim_strided_copy {
  void* to;
  const void* from; /* null to announce only that `to` is written */
  size_t run_bytes;
  size_t rank;
  const int64_t* extents;
  const int64_t* to_strides;
  const int64_t* from_strides;
  /* Null, or host memory that is laid out like the host's side, with a nonzero byte for each undefined one. A copy to
   * the host fills it in, and does not report those bytes. A copy to the device leaves them out. */
  uint8_t* undefined;
} ascsim_strided_copy;

/* A checked copy to, from or within device memory, as a task of `stream`. The host does not wait for that stream.
 * Findings call the task `what`. */
ascsim_status ascsim_copy(const char* what, const ascsim_strided_copy* copy, void* stream);

/* Kernels. Modules and operators last as long as the process. */

typedef struct ascsim_module ascsim_module;

/* Compiles sources, or opens a kernel binary. `what` is a JSON object with the keys of a case: source or binary, chip,
 * defines, includes, forced_includes, auto_sync, entry and tiling_key; and dtypes and opbase. */
ascsim_status ascsim_load(const char* what, ascsim_module** module);
/* As JSON: its chip, and its kernels with their parameters. */
ascsim_status ascsim_describe(const ascsim_module* module, const char** description);

typedef struct ascsim_launch_options {
  uint64_t blocks;
  uint64_t tiling_key;
  int64_t dynamic_ub_bytes; /* -1 if it is not stated */
  void* workspace;          /* null, or from ascsim_allocate with ASCSIM_WORKSPACE */
  void* stream;
} ascsim_launch_options;

/* `values[i]` points to the `sizes[i]` bytes of parameter i: a device address, a scalar or a struct. `kernel` may be
 * null if the module has only one. */
ascsim_status ascsim_launch(const ascsim_module* module, const char* kernel, const ascsim_launch_options* options,
                            const void* const* values, const size_t* sizes, size_t count);

/* Operators. */

typedef struct ascsim_operator ascsim_operator;
typedef struct ascsim_plan ascsim_plan;

/* Builds the host code of an operator's folder. `options` is null, or a JSON object with the keys chip, defines,
 * includes, auto_sync and opbase. */
ascsim_status ascsim_open_operator(const char* folder, const char* options, ascsim_operator** op);
/* As JSON: its type, inputs, attributes and outputs, in the order of its OpDef. */
ascsim_status ascsim_describe_operator(const ascsim_operator* op, const char** description);
/* Runs shape inference, unless `call` states the outputs, and then tiling. `call` is a JSON object:
 *   {"inputs": [{"dtype": "float16", "shape": [8, 64], "address": 140000000}, null, [{...}, {...}]],
 *    "attributes": {"epsilon": 1e-6}, "outputs": [...], "deterministic": false}
 * An input is a tensor, null or a list. It needs its address only if the host code reads its values. */
ascsim_status ascsim_plan_call(ascsim_operator* op, const char* call, ascsim_plan** plan);
/* As JSON: outputs, workspace_bytes, tiling_key and blocks. After a run, outputs have the shapes that the kernel wrote.
 */
ascsim_status ascsim_describe_plan(const ascsim_plan* plan, const char** description);
/* `tensors` has the address of each input and then of each output, with lists flattened and absent ones left out. Each
 * tensor is contiguous. `workspace` has workspace_bytes; if it is null, the library allocates one. */
ascsim_status ascsim_run_plan(ascsim_plan* plan, void* const* tensors, size_t count, void* workspace, void* stream);
void ascsim_destroy_plan(ascsim_plan* plan);

/* C = A x B for dense rows of floats on the host, with sums in the order of the simulated cube unit. */
ascsim_status ascsim_multiply(float* c, const float* a, const float* b, size_t m, size_t k, size_t n);

/* Reports. Suppressions and the baseline have been applied to them. */

typedef enum ascsim_scope {
  ASCSIM_NEW = 0, /* all that has happened since the last report of this scope */
  ASCSIM_PROCESS = 1
} ascsim_scope;

/* `format` is text, json, html, sarif or junit. The JSON has the text report too, as `text`, and each of its findings
 * has a `text` and a `key`, which names its place in the source. */
ascsim_status ascsim_report(ascsim_scope scope, const char* format, const char** report);
/* Runs a launch again that the setting save_next_launch has saved in `folder`, and writes its timeline to `file`.
 * `format` is html, vcd or perfetto. */
ascsim_status ascsim_write_timeline(const char* folder, const char* format, const char* file);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
