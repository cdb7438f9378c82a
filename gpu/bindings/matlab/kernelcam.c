/* The MEX function that kernelcam.m describes. It is C, since an error leaves it by a jump. */
#include <kernelcam.h>
#include <mex.h>

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { most_engines = 256, most_weights = 15 * 15, longest_number = 32 };

/* Numbers are never used twice, so one that was destroyed cannot reach another's engine. */
static struct {
    double number;
    kernelcam_engine* engine;
} engines[most_engines];
static double last_number;

static void refuse(const char* message)
{
    mexErrMsgIdAndTxt("kernelcam:usage", "%s", message);
}

static void check(kernelcam_status status)
{
    if (status != KERNELCAM_OK)
        mexErrMsgIdAndTxt(status == KERNELCAM_BAD_ARGUMENT ? "kernelcam:usage" : "kernelcam:failed", "%s",
                          kernelcam_last_error());
}

static void destroy_all(void)
{
    for (int slot = 0; slot < most_engines; ++slot) {
        kernelcam_destroy(engines[slot].engine);
        engines[slot].engine = NULL;
    }
}

static int slot_of(const mxArray* number)
{
    for (int slot = 0; slot < most_engines && mxIsDouble(number) && mxGetNumberOfElements(number) == 1;
         ++slot) {
        if (engines[slot].engine != NULL && engines[slot].number == mxGetScalar(number))
            return slot;
    }
    refuse("That is not an engine, or it has been destroyed. Make one with kernelcam('create').");
    return 0;
}

/* MATLAB frees what this allocates when the call ends. */
static const char* text_of(const mxArray* text)
{
    if (!mxIsChar(text))
        refuse("Commands, keys, presets and views are text in single quotes.");
    const size_t size = 4 * mxGetNumberOfElements(text) + 1;
    char* letters = mxCalloc(size, 1);
    mxGetString(text, letters, (mwSize)size);
    return letters;
}

static const char* value_of(const mxArray* value)
{
    if (mxIsChar(value))
        return text_of(value);
    if ((!mxIsNumeric(value) && !mxIsLogical(value)) || mxIsComplex(value) || mxIsSparse(value) ||
        mxGetNumberOfDimensions(value) > 2 || mxGetNumberOfElements(value) > most_weights)
        refuse("A value is a number, a logical, text, or a real matrix of up to 15x15 weights.");
    mxArray* given = mxDuplicateArray(value);
    mxArray* numbers = NULL;
    mexCallMATLAB(1, &numbers, 1, &given, "double");
    const size_t rows = mxGetM(value);
    const size_t columns = mxGetN(value);
    char* text = mxCalloc(rows * columns + 1, longest_number);
    char* end = text;
    for (size_t i = 0; i < rows * columns; ++i) {
        const char* before = i == 0 ? "" : i % columns == 0 ? ";" : " ";
        end += snprintf(end, longest_number, "%s%.17g", before,
                        mxGetPr(numbers)[i % columns * rows + i / columns]);
    }
    return text;
}

static mxArray* create(const char* backend)
{
    for (int slot = 0; slot < most_engines; ++slot) {
        if (engines[slot].engine == NULL) {
            check(kernelcam_create(backend, NULL, 0, &engines[slot].engine));
            mexAtExit(destroy_all);
            if (!mexIsLocked()) /* Otherwise `clear mex` would start the numbers again. */
                mexLock();
            engines[slot].number = ++last_number;
            return mxCreateDoubleScalar(last_number);
        }
    }
    refuse("There are 256 engines already. Destroy some.");
    return NULL;
}

/* Between column-major planes and interleaved rows, in which colours run the other way. */
static void rearrange(const kernelcam_image* image, uint8_t* planes, int into_planes)
{
    const int channels = image->format == KERNELCAM_VECTORS ? 2 : image->format == KERNELCAM_BGR ? 3 : 1;
    const size_t height = (size_t)image->height;
    enum { band = 32 }; /* Of rows, so that both sides stay in cache. */
    for (size_t top = 0; top < height; top += band) {
        for (int i = 0; i < image->width * channels; ++i) {
            const int plane = channels == 3 ? 2 - i % 3 : i % channels;
            const size_t column = ((size_t)plane * image->width + i / channels) * height;
            for (size_t y = top; y < top + band && y < height; ++y) {
                uint8_t* row = image->planes[0] + y * image->strides[0];
                if (image->format >= KERNELCAM_VECTORS)
                    memcpy(planes + sizeof(float) * (column + y), row + sizeof(float) * i, sizeof(float));
                else if (into_planes)
                    planes[column + y] = row[i];
                else
                    row[i] = planes[column + y];
            }
        }
    }
}

static int side_of(mwSize length)
{
    return length > 1000000000 ? 1000000000 : (int)length;
}

static kernelcam_frame* frame_of(kernelcam_engine* engine, const mxArray* picture, kernelcam_image* image)
{
    const mwSize axes = mxGetNumberOfDimensions(picture);
    const mwSize* size = mxGetDimensions(picture);
    if (!mxIsUint8(picture) || mxIsComplex(picture) || axes > 3 || (axes == 3 && size[2] != 3))
        refuse("An image is uint8, and grey or RGB. Convert it with im2uint8.");
    kernelcam_frame* frame = NULL;
    check(kernelcam_lend_frame(engine, side_of(size[1]), side_of(size[0]),
                               axes == 3 ? KERNELCAM_BGR : KERNELCAM_GREY, &frame, image));
    rearrange(image, mxGetData(picture), 0);
    return frame;
}

static void set_picture(kernelcam_engine* engine, const char* key, const mxArray* picture)
{
    kernelcam_image image;
    kernelcam_frame* frame = frame_of(engine, picture, &image);
    const kernelcam_status status = kernelcam_set_picture(engine, key, &image);
    kernelcam_release_frame(frame);
    check(status);
}

static kernelcam_result* filter(kernelcam_engine* engine, const mxArray* picture, const char* views)
{
    kernelcam_image image;
    kernelcam_frame* frame = frame_of(engine, picture, &image);
    kernelcam_result* result = NULL;
    const kernelcam_status status = kernelcam_process(engine, &image, views, KERNELCAM_NEXT, &result);
    kernelcam_release_frame(frame);
    check(status);
    return result;
}

/* The result is released if this fails. */
static void add_field(mxArray* structure, const char* name, mxArray* value, kernelcam_result* result)
{
    char field[64] = "";
    for (size_t i = 0; name[i] != '\0' && i + 1 < sizeof field; ++i)
        field[i] = isalnum((unsigned char)name[i]) ? name[i] : '_';
    if (mxGetFieldNumber(structure, field) >= 0) {
        kernelcam_release_result(result);
        mexErrMsgIdAndTxt("kernelcam:usage",
                          "Two of the views would both be the field %s. Rename one of their steps.", field);
    }
    mxSetFieldByNumber(structure, 0, mxAddField(structure, field), value);
}

static mxArray* views_of(kernelcam_result* result)
{
    mxArray* views = mxCreateStructMatrix(1, 1, 0, NULL);
    const char* name = NULL;
    for (int index = 0; (name = kernelcam_view_name(result, index)) != NULL; ++index) {
        kernelcam_image image;
        check(kernelcam_view(result, name, &image));
        const int vectors = image.format == KERNELCAM_VECTORS;
        const mwSize size[3] = {image.height, image.width, vectors ? 2 : 3};
        mxArray* view = mxCreateNumericArray(vectors || image.format == KERNELCAM_BGR ? 3 : 2, size,
                                             image.format == KERNELCAM_INT       ? mxINT32_CLASS
                                             : image.format >= KERNELCAM_VECTORS ? mxSINGLE_CLASS
                                                                                 : mxUINT8_CLASS,
                                             mxREAL);
        rearrange(&image, mxGetData(view), 1);
        add_field(views, name, view, result);
    }
    return views;
}

static void add_words(mxArray* columns, const char* name, int column, kernelcam_result* result)
{
    int count = 0;
    while (kernelcam_table_word(result, name, column, count) != NULL)
        ++count;
    if (count == 0)
        return;
    mxArray* words = mxCreateCellMatrix(count, 1);
    for (int index = 0; index < count; ++index)
        mxSetCell(words, index, mxCreateString(kernelcam_table_word(result, name, column, index)));
    add_field(columns, "words", words, result);
}

static mxArray* tables_of(kernelcam_result* result)
{
    mxArray* tables = mxCreateStructMatrix(1, 1, 0, NULL);
    const char* name = NULL;
    for (int index = 0; (name = kernelcam_table_name(result, index)) != NULL; ++index) {
        kernelcam_table table;
        check(kernelcam_get_table(result, name, &table));
        if (table.omitted > 0)
            mexWarnMsgIdAndTxt("kernelcam:limit",
                               "The step %s found too many rows, and its table lacks the %d smallest.", name,
                               (int)table.omitted);
        mxArray* columns = mxCreateStructMatrix(1, 1, 0, NULL);
        for (int column = 0; column < table.column_count; ++column) {
            mxArray* numbers = mxCreateDoubleMatrix(table.row_count, 1, mxREAL);
            for (int row = 0; row < table.row_count; ++row)
                mxGetPr(numbers)[row] = table.values[row * table.column_count + column];
            add_field(columns, table.names[column], numbers, result);
            add_words(columns, name, column, result);
        }
        add_field(tables, name, columns, result);
    }
    return tables;
}

static mxArray* times_of(const kernelcam_engine* engine, const kernelcam_result* result)
{
    const char* fields[] = {"backend", "wall_ms", "gpu_ms"};
    const double gpu_ms = kernelcam_gpu_ms(result);
    mxArray* times = mxCreateStructMatrix(1, 1, 3, fields);
    mxSetFieldByNumber(times, 0, 0, mxCreateString(kernelcam_backend(engine)));
    mxSetFieldByNumber(times, 0, 1, mxCreateDoubleScalar(kernelcam_wall_ms(result)));
    mxSetFieldByNumber(times, 0, 2, mxCreateDoubleScalar(gpu_ms < 0 ? mxGetNaN() : gpu_ms));
    return times;
}

void mexFunction(int nlhs, mxArray* plhs[], int nrhs, const mxArray* prhs[])
{
    const char* command = nrhs > 0 ? text_of(prhs[0]) : "";
    if (strcmp(command, "create") == 0 && nrhs <= 2) {
        plhs[0] = create(nrhs == 2 ? text_of(prhs[1]) : NULL);
    } else if (strcmp(command, "set") == 0 && nrhs == 4) {
        check(kernelcam_set(engines[slot_of(prhs[1])].engine, text_of(prhs[2]), value_of(prhs[3])));
    } else if (strcmp(command, "picture") == 0 && nrhs == 4) {
        set_picture(engines[slot_of(prhs[1])].engine, text_of(prhs[2]), prhs[3]);
    } else if (strcmp(command, "add") == 0 && (nrhs == 4 || nrhs == 5)) {
        check(kernelcam_add(engines[slot_of(prhs[1])].engine, text_of(prhs[2]), text_of(prhs[3]),
                            nrhs == 5 ? text_of(prhs[4]) : NULL));
    } else if (strcmp(command, "remove") == 0 && nrhs == 3) {
        check(kernelcam_remove(engines[slot_of(prhs[1])].engine, text_of(prhs[2])));
    } else if (strcmp(command, "time") == 0 && nrhs == 3 && mxIsDouble(prhs[2]) &&
               mxGetNumberOfElements(prhs[2]) == 1) {
        check(kernelcam_set_time(engines[slot_of(prhs[1])].engine, mxGetScalar(prhs[2])));
    } else if (strcmp(command, "preset") == 0 &&
               (nrhs == 3 || (nrhs == 4 && strcmp(text_of(prhs[3]), "allow-code") == 0))) {
        check(kernelcam_allow_code(engines[slot_of(prhs[1])].engine, nrhs == 4));
        check(kernelcam_load_preset(engines[slot_of(prhs[1])].engine, text_of(prhs[2])));
    } else if (strcmp(command, "process") == 0 && (nrhs == 3 || nrhs == 4)) {
        kernelcam_engine* engine = engines[slot_of(prhs[1])].engine;
        kernelcam_result* result = filter(engine, prhs[2], nrhs == 4 ? text_of(prhs[3]) : NULL);
        plhs[0] = views_of(result);
        if (nlhs > 1)
            plhs[1] = times_of(engine, result);
        if (nlhs > 2)
            plhs[2] = tables_of(result);
        kernelcam_release_result(result);
    } else if (strcmp(command, "destroy") == 0 && nrhs == 2) {
        const int slot = slot_of(prhs[1]);
        kernelcam_destroy(engines[slot].engine);
        engines[slot].engine = NULL;
    } else {
        refuse("The command, or the number of its arguments, is wrong. See `help kernelcam`.");
    }
}
