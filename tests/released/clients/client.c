/* Uses the C interface as its header describes it. It prints what they return, and saves each view as
 * NAME.pnm. */
#include "kernelcam.h"

#include <stdio.h>
#include <stdlib.h>

enum { width = 67, height = 45 };

static void check(kernelcam_status status)
{
    if (status != KERNELCAM_OK) {
        fprintf(stderr, "%s\n", kernelcam_last_error());
        exit(1);
    }
}

/* Draws a fixed pattern, and a bright square that moves from one frame to the next. */
static void draw(const kernelcam_image* image, int frame)
{
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < 3 * width; ++x) {
            const int inSquare = x / 3 >= 4 * frame && x / 3 < 4 * frame + 12 && y > 10 && y < 25;
            image->planes[0][y * image->strides[0] + x] =
                (uint8_t)(inSquare ? 250 : (x * x + 7 * x * y) % 160);
        }
    }
}

static void save(const kernelcam_result* result, const char* name)
{
    kernelcam_image image;
    check(kernelcam_view(result, name, &image));
    const int channels = image.format == KERNELCAM_BGR ? 3 : 1;
    char path[100];
    snprintf(path, sizeof path, "%s.pnm", name);
    FILE* file = fopen(path, "wb");
    if (file == NULL)
        exit(1);
    fprintf(file, "P%d %d %d 255\n", channels == 3 ? 6 : 5, image.width, image.height);
    for (int y = 0; y < image.height; ++y)
        fwrite(image.planes[0] + y * image.strides[0], channels, image.width, file);
    fclose(file);
}

int main(void)
{
    kernelcam_engine* engine = NULL;
    check(kernelcam_create("cpu", NULL, 0, &engine));
    printf("versions: %d %d\n", kernelcam_api_version() >= KERNELCAM_API_VERSION, *kernelcam_version() != 0);
    printf("engine: %s %d '%s'\n", kernelcam_backend(engine), *kernelcam_device(engine) != 0,
           kernelcam_fallback_reason(engine));

    const char* value = NULL;
    check(kernelcam_load_preset(engine, "outlines"));
    check(kernelcam_set(engine, "kernel.input", "source"));
    check(kernelcam_set(engine, "blur.sigma", "2.5"));
    check(kernelcam_get(engine, "blur.sigma", &value));
    printf("blur.sigma: %s\n", value);
    printf("a wrong value: %d\n", (int)kernelcam_set(engine, "blur.sigma", "99"));

    check(kernelcam_add(engine, "spare", "blur", NULL));
    check(kernelcam_remove(engine, "spare"));
    check(kernelcam_add(engine, "bright", "threshold", "grey"));
    check(kernelcam_set(engine, "bright.level", "200"));
    check(kernelcam_add(engine, "square", "blobs", NULL));
    check(kernelcam_allow_code(engine, 0));

    kernelcam_frame* frame = NULL;
    kernelcam_image image;
    kernelcam_result* result = NULL;
    check(kernelcam_lend_frame(engine, width, height, KERNELCAM_BGR, &frame, &image));
    for (int number = 0; number < 8; ++number) {
        draw(&image, number);
        check(kernelcam_set_time(engine, number / 10.0));
        kernelcam_release_result(result);
        check(kernelcam_process(engine, &image, "sobel,canny,kernel,mask,mask-mog",
                                number == 0 ? KERNELCAM_FRESH : KERNELCAM_NEXT, &result));
    }
    kernelcam_release_frame(frame);
    kernelcam_destroy(engine);

    /* A result outlives its engine. */
    for (int index = 0; kernelcam_view_name(result, index) != NULL; ++index) {
        printf("view %d: %s\n", index, kernelcam_view_name(result, index));
        save(result, kernelcam_view_name(result, index));
    }
    double ms = 0;
    const int hasPass = kernelcam_pass(result, 0, &ms) != NULL;
    printf("a pass is timed: %d\n", hasPass && ms >= 0);
    kernelcam_table table;
    check(kernelcam_get_table(result, kernelcam_table_name(result, 0), &table));
    printf("table %s: %d row, whose %s is %g\n", kernelcam_table_name(result, 0), table.row_count,
           table.names[1], table.values[1]);
    printf("times: %d %g\n", kernelcam_wall_ms(result) > 0, kernelcam_gpu_ms(result));
    kernelcam_release_result(result);
    return 0;
}
