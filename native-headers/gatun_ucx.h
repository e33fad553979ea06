#include <ucp/api/ucp.h>
/* Not UCX's stable API: the tree of live objects, through which MPI's own endpoints are found. */
#include <ucs/vfs/base/vfs_obj.h>
