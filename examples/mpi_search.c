/* Prints the byte offset of every match in one file, searched by many GPUs or machines. A rank
 * takes the matches that start in its slice, so it also reads the key's length less one beyond
 * that.
 *
 *     mpirun -n 8 mpi_search KEY FILE */
#include "find_all.h"

#include <limits.h>
#include <mpi.h>

/* The ranks of a machine take its devices in turn. */
static int choose_device(void) {
    MPI_Comm machine = MPI_COMM_NULL;
    int rank = 0;
    int devices = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &rank);
    MPI_Comm_free(&machine);
    CHECK(cprim_device_count(&devices));
    require(devices > 0, "there is no device");
    return rank % devices;
}

static uint64_t *search_slice(const char *key, const char *path, size_t rank, size_t ranks,
                              size_t *count) {
    FILE *const file = fopen(path, "rb");
    require(file != NULL && fseek(file, 0, SEEK_END) == 0, "cannot open the file, or seek in it");
    const size_t slice = (size_t)ftell(file) / ranks + 1;
    const size_t room = slice + strlen(key) - 1;
    char *const text = resize(NULL, room);
    require(fseek(file, (long)(rank * slice), SEEK_SET) == 0, "cannot seek in the file");
    const size_t bytes = fread(text, 1, room, file);
    require(!ferror(file), "cannot read the file");
    (void)fclose(file);

    const int device = choose_device();
    cprim_context *context = NULL;
    cprim_queue *queue = NULL;
    CHECK(cprim_context_create(&device, 1, &context));
    CHECK(cprim_queue_create(context, device, 0, &queue));
    uint64_t *const positions = find_all(queue, text, bytes, key, count);
    CHECK(cprim_queue_destroy(queue));
    CHECK(cprim_context_destroy(context));
    free(text);
    for (size_t i = 0; i < *count; i++) {
        positions[i] += rank * slice;
    }
    return positions;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    require(argc == 3 && argv[1][0] != '\0', "Usage: mpi_search KEY FILE");
    int rank = 0;
    int ranks = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    size_t found = 0;
    uint64_t *positions = search_slice(argv[1], argv[2], (size_t)rank, (size_t)ranks, &found);
    require(found <= INT_MAX, "too many matches for one message; use more ranks");

    /* Rank 0 prints the slices' matches in order. */
    int count = (int)found;
    if (rank != 0) {
        MPI_Send(positions, count, MPI_UINT64_T, 0, 0, MPI_COMM_WORLD);
    }
    for (int from = 0; rank == 0 && from < ranks; from++) {
        if (from != 0) {
            MPI_Status status;
            MPI_Probe(from, 0, MPI_COMM_WORLD, &status);
            MPI_Get_count(&status, MPI_UINT64_T, &count);
            positions = resize(positions, (size_t)count * sizeof *positions);
            MPI_Recv(positions, count, MPI_UINT64_T, from, 0, MPI_COMM_WORLD, &status);
        }
        for (int i = 0; i < count; i++) {
            printf("%zu\n", (size_t)positions[i]);
        }
    }
    free(positions);
    require(fflush(stdout) == 0 && !ferror(stdout), "cannot write the matches");
    MPI_Finalize();
    return 0;
}
