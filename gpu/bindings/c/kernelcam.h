/* Kernelcam's filters, on an NVIDIA GPU or on the CPU.
 *
 * Errors: a function that can fail returns a status, and kernelcam_last_error() then says why. What it
 *   would have made is set to NULL, and the engine's settings are as they were.
 * Threads: one at a time for each engine. Separate engines are independent. Frames and results may be
 *   read and released on any thread, and may outlive their engine.
 * Versions: later libraries only add to this, so a program keeps working without being built again.
 */
#ifndef KERNELCAM_H
#define KERNELCAM_H

#include "kernelcam_export.h"

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define KERNELCAM_API_VERSION 4

typedef struct kernelcam_engine kernelcam_engine;
typedef struct kernelcam_frame kernelcam_frame;
typedef struct kernelcam_result kernelcam_result;

/* NOLINTBEGIN(performance-enum-size): C cannot choose an enumeration's type. */
typedef enum kernelcam_status {
    KERNELCAM_OK = 0,
    KERNELCAM_FAILED = 1,      /* Something failed while running. */
    KERNELCAM_BAD_ARGUMENT = 2 /* What was asked for is wrong. */
} kernelcam_status;

/* The YUV formats are taken as limited-range BT.601, which is what webcams send. */
enum {
    KERNELCAM_GREY = 0,
    KERNELCAM_BGR = 1,
    KERNELCAM_YUYV = 2,
    KERNELCAM_NV12 = 3,
    KERNELCAM_I420 = 4,
    KERNELCAM_VECTORS = 5, /* Two floats a pixel. Only views such as "flow-vectors" have it. */
    KERNELCAM_FLOAT =
        6, /* These two have 32 bits a pixel. Only the values of a kernel's buffers have them. */
    KERNELCAM_INT = 7
};

/* What a frame is to the filters that remember: motion and flow. */
enum {
    KERNELCAM_NEXT = 0,   /* It follows the last one. */
    KERNELCAM_REPEAT = 1, /* It is the last one again: filter it, but do not learn from it. */
    KERNELCAM_FRESH = 2   /* Forget the earlier ones. */
};
/* NOLINTEND(performance-enum-size) */

/* Borrows pixels. Only NV12 (Y, UV) and I420 (Y, U, V) use more than the first plane. */
typedef struct kernelcam_image {
    int32_t width;
    int32_t height;
    int32_t format;
    uint8_t* planes[3];
    ptrdiff_t strides[3]; /* In bytes, from one row to the next. They may be negative. */
} kernelcam_image;

/* Borrows the numbers that one step has found in one frame. */
typedef struct kernelcam_table {
    int32_t row_count;
    int32_t column_count;
    int32_t omitted;          /* The rows that were found and left out, because there were too many. */
    const char* const* names; /* One for each column. */
    const uint8_t* is_whole;  /* One for each column: 1 if it holds only whole numbers. */
    const double* values;     /* Row by row. */
} kernelcam_table;

/* At least KERNELCAM_API_VERSION if the library has all that this header declares. */
KERNELCAM_EXPORT int kernelcam_api_version(void);
KERNELCAM_EXPORT const char* kernelcam_version(void);

/* Of this thread's last failure, and valid until its next. Never NULL. */
KERNELCAM_EXPORT const char* kernelcam_last_error(void);

/* `backend` is "auto" (the GPU while it works, and otherwise the CPU), "cuda" or "cpu". `memory` is
 * "zero-copy" or "copy". NULL chooses the first of each. `gpu` counts from 0. */
KERNELCAM_EXPORT kernelcam_status kernelcam_create(const char* backend, const char* memory, int gpu,
                                                   kernelcam_engine** engine);
KERNELCAM_EXPORT void kernelcam_destroy(kernelcam_engine* engine);

/* What runs now: "cuda" or "cpu"; the device's name; and why the CPU runs unasked, or "". Like all
 * text from an engine, these are valid until the next call that changes it. */
KERNELCAM_EXPORT const char* kernelcam_backend(const kernelcam_engine* engine);
KERNELCAM_EXPORT const char* kernelcam_device(const kernelcam_engine* engine);
KERNELCAM_EXPORT const char* kernelcam_fallback_reason(const kernelcam_engine* engine);

/* Adds a step: one use of a filter from `kernelcam params`. Its main view is `name`, and its parameters' keys
 * begin with "name.". `input` is a view. NULL means the step that was added before, or else "source". */
KERNELCAM_EXPORT kernelcam_status kernelcam_add(kernelcam_engine* engine, const char* name,
                                                const char* filter, const char* input);

/* Removes an added step. Whatever read it reads its input instead. */
KERNELCAM_EXPORT kernelcam_status kernelcam_remove(kernelcam_engine* engine, const char* name);

/* Keys and values are those of `kernelcam params`, as they are typed after --set. */
KERNELCAM_EXPORT kernelcam_status kernelcam_set(kernelcam_engine* engine, const char* key, const char* value);
KERNELCAM_EXPORT kernelcam_status kernelcam_get(kernelcam_engine* engine, const char* key,
                                                const char** value);

/* A TOML file, a snapshot, or the name of a preset that was saved in the window or is built in. It changes
 * only what it names, and its steps replace added ones with the same names. */
KERNELCAM_EXPORT kernelcam_status kernelcam_load_preset(kernelcam_engine* engine, const char* name_or_path);

/* A preset or a snapshot can hold a CUDA kernel, which is a program. Loading one fails unless this has been
 * called with `allows` not 0. Code that you name yourself, by setting a step's `file` or `text`, always runs.
 */
KERNELCAM_EXPORT kernelcam_status kernelcam_allow_code(kernelcam_engine* engine, int allows);

/* Gives the pixels for a key that takes an image, such as a match step's `reference`, because the library
 * reads no image files. They are copied. */
KERNELCAM_EXPORT kernelcam_status kernelcam_set_picture(kernelcam_engine* engine, const char* key,
                                                        const kernelcam_image* image);

/* Lends memory that the GPU reads in place. Fill `*image`, and process it as often as you like. */
KERNELCAM_EXPORT kernelcam_status kernelcam_lend_frame(kernelcam_engine* engine, int width, int height,
                                                       int format, kernelcam_frame** frame,
                                                       kernelcam_image* image);
KERNELCAM_EXPORT void kernelcam_release_frame(kernelcam_frame* frame);

/* Gives the time of the next frame, from which speeds are worked out. Without it, each frame comes 1/30 s
 * after the one before. */
KERNELCAM_EXPORT kernelcam_status kernelcam_set_time(kernelcam_engine* engine, double seconds);

/* `views` is a list such as "grey,sobel". NULL means the last preset's, or else the source and the
 * added steps, or else the four of the edge chain. A chain that has tables also takes "" for no view. The
 * image is only read, and only during the call. One that was not lent is copied for a GPU. */
KERNELCAM_EXPORT kernelcam_status kernelcam_process(kernelcam_engine* engine, const kernelcam_image* image,
                                                    const char* views, int continuity,
                                                    kernelcam_result** result);

/* The same for an image in the memory of the engine's GPU. `stream` is a cudaStream_t. The work follows what
 * that stream has queued, and what it queues next follows the work. The call does not wait for the GPU unless
 * the chain has tables or code, and its times are 0. The views are in device memory too. Once the result is
 * released, the next call may write over them. */
KERNELCAM_EXPORT kernelcam_status kernelcam_process_on_device(kernelcam_engine* engine,
                                                              const kernelcam_image* image, const char* views,
                                                              int continuity, void* stream,
                                                              kernelcam_result** result);

/* As kernelcam_process_on_device(), for a DLTensor of bytes that is height x width, or height x width x 3.
 * It may have any strides. */
KERNELCAM_EXPORT kernelcam_status kernelcam_process_dlpack(kernelcam_engine* engine, const void* tensor,
                                                           const char* views, int continuity, void* stream,
                                                           kernelcam_result** result);

/* The GPU reads a frame in its own memory after the call has returned, so the frame must stay until that is
 * done. This waits until at most `most` such frames are in use, and sets `*count` to how many are. They are
 * the newest. */
KERNELCAM_EXPORT kernelcam_status kernelcam_frames_in_use(kernelcam_engine* engine, int most, int* count);

/* Gives a view of such a result as a DLManagedTensor, which keeps it alive until its deleter is called.
 * `stream` is made to wait for it, unless that is (void*)-1. */
KERNELCAM_EXPORT kernelcam_status kernelcam_view_dlpack(const kernelcam_result* result, const char* name,
                                                        void* stream, void** tensor);

/* The same for a copy of the view, whose rows are not padded. If `to_host` is not 0, the copy is in host
 * memory, and the call waits for it. */
KERNELCAM_EXPORT kernelcam_status kernelcam_copy_view_dlpack(const kernelcam_result* result, const char* name,
                                                             void* stream, int to_host, void** tensor);

/* A result's pixels and text stay as they are until it is released. */
KERNELCAM_EXPORT void kernelcam_release_result(kernelcam_result* result);

/* The views are in the order that they were asked for. Past the last, the name is NULL. */
KERNELCAM_EXPORT const char* kernelcam_view_name(const kernelcam_result* result, int index);
KERNELCAM_EXPORT kernelcam_status kernelcam_view(const kernelcam_result* result, const char* name,
                                                 kernelcam_image* image);

/* A result has the table of every step that makes one, under that step's name. Past the last, the name is
 * NULL. */
KERNELCAM_EXPORT const char* kernelcam_table_name(const kernelcam_result* result, int index);
KERNELCAM_EXPORT kernelcam_status kernelcam_get_table(const kernelcam_result* result, const char* name,
                                                      kernelcam_table* table);

/* A column of text, such as `zone` or `unit`, holds indices. This gives the word for one, or NULL if there is
 * none or the column holds numbers. */
KERNELCAM_EXPORT const char* kernelcam_table_word(const kernelcam_result* result, const char* name,
                                                  int column, int index);

/* These give and take all of an engine's steps and settings as text, so that another engine can be made like
 * it. The text may hold kernels, which are trusted, so take it only from your own program. Pictures and
 * models are not in it. */
KERNELCAM_EXPORT kernelcam_status kernelcam_get_settings(kernelcam_engine* engine, const char** text);
KERNELCAM_EXPORT kernelcam_status kernelcam_set_settings(kernelcam_engine* engine, const char* text);

/* In milliseconds: the whole call, and the GPU's part by cudaEvent, which on the CPU is -1. */
KERNELCAM_EXPORT double kernelcam_wall_ms(const kernelcam_result* result);
KERNELCAM_EXPORT double kernelcam_gpu_ms(const kernelcam_result* result);

/* A pass's name, with its time in `*ms`. Past the last, NULL. */
KERNELCAM_EXPORT const char* kernelcam_pass(const kernelcam_result* result, int index, double* ms);

#ifdef __cplusplus
}
#endif

#endif
