// Makes this machine's FFmpeg act as another build. `WITHOUT` names the encoders that it lacks, between commas, and
// `OPEN_ERROR` is the four letters of the error with which any encoder fails to open.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const void *avcodec_find_encoder_by_name(const char *name) {
    const void *(*real)(const char *) = dlsym(RTLD_NEXT, __func__);
    const char *without = getenv("WITHOUT");
    char listed[100];
    snprintf(listed, sizeof listed, ",%s,", name);
    return without && strstr(without, listed) ? NULL : real(name);
}

int avcodec_open2(void *context, const void *codec, void *options) {
    int (*real)(void *, const void *, void *) = dlsym(RTLD_NEXT, __func__);
    const char *tag = getenv("OPEN_ERROR");
    return tag ? -(tag[0] | tag[1] << 8 | tag[2] << 16 | tag[3] << 24) : real(context, codec, options);
}
