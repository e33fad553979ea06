/* Only calls that libcudart 12 and 13 share. */
#include <cuda_runtime_api.h>
