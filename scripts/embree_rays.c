// Times rtcIntersect1 on one thread over the rays that `cargo bench --bench bake` wrote, and prints
// rays a second and the share whose hits agree with ours. `bench_bake.py` builds and runs it.

#include <embree4/rtcore.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// Both files have nine floats to a record: three corners, or an origin, a direction and our distance.
static float *read_records(const char *path, size_t *count) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END)) {
        perror(path);
        exit(1);
    }
    *count = (size_t)ftell(file) / (9 * sizeof(float));
    float *values = malloc(*count * 9 * sizeof(float));
    rewind(file);
    if (!values || fread(values, 9 * sizeof(float), *count, file) != *count) {
        perror(path);
        exit(1);
    }
    fclose(file);
    return values;
}

static RTCScene scene_of(const float *corners, size_t count) {
    RTCDevice device = rtcNewDevice(NULL);
    RTCScene scene = rtcNewScene(device);
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    memcpy(rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, 3 * count), corners, 36 * count);
    unsigned *indices = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, count);
    for (unsigned index = 0; index < 3 * count; index++) {
        indices[index] = index;
    }
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_HIGH);
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(scene, mesh);
    rtcCommitScene(scene);
    return scene;
}

static double now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: embree_rays TRIANGLES RAYS\n", stderr);
        return 2;
    }
    size_t triangles, count, agreed = 0;
    const float *corners = read_records(argv[1], &triangles), *rays = read_records(argv[2], &count);
    RTCScene scene = scene_of(corners, triangles);
    double best_s = INFINITY;
    for (int run = 0; run < 5; run++) {
        double begun_s = now_s();
        agreed = 0;
        for (const float *own = rays; own < rays + 9 * count; own += 9) {
            struct RTCRayHit query = {
                .ray = {.org_x = own[0], .org_y = own[1], .org_z = own[2], .dir_x = own[3], .dir_y = own[4], .dir_z = own[5], .tfar = INFINITY, .mask = ~0u},
                .hit.geomID = RTC_INVALID_GEOMETRY_ID,
            };
            rtcIntersect1(scene, &query, NULL);
            float distance_m = query.hit.geomID == RTC_INVALID_GEOMETRY_ID ? -1 : query.ray.tfar;
            agreed += fabsf(distance_m - own[6]) <= 0.05f + 0.02f * fabsf(own[6]);
        }
        best_s = fmin(best_s, now_s() - begun_s);
    }
    printf("%f %f\n", (double)count / best_s, (double)agreed / (double)count);
    return 0;
}
