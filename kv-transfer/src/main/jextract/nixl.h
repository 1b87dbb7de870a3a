// The calls that Baton makes to NIXL's C API, whose wheels carry no header. After a change, run
// scripts/nixl-bindings.sh. Handles are opaque pointers, and each call returns a status.

enum { NIXL_SUCCESS = 0, NIXL_IN_PROGRESS = 1 };
enum { NIXL_DRAM = 0, NIXL_VRAM = 1 };
enum { NIXL_READ = 0 };

// All zeros means no threads, no locks and no telemetry.
struct AgentConfig {
  _Bool progress_thread;
  _Bool listener_thread;
  int listener_port;
  int locking;
  unsigned workers;
  unsigned long long progress_delay_us;
  unsigned long long listener_delay_us;
  _Bool telemetry;
};

int nixl_capi_create_configured_agent(const char *name, const struct AgentConfig *config, void **agent);
int nixl_capi_destroy_agent(void *agent);

int nixl_capi_create_params(void **params);
int nixl_capi_params_add(void *params, const char *key, const char *value);
int nixl_capi_destroy_params(void *params);
int nixl_capi_create_backend(void *agent, const char *plugin, void *params, void **backend);
int nixl_capi_destroy_backend(void *backend);

int nixl_capi_create_reg_dlist(int memory_type, void **list);
int nixl_capi_reg_dlist_add_desc(void *list, unsigned long long address, unsigned long long bytes,
                                 unsigned long long device, const void *note, unsigned long long note_bytes);
int nixl_capi_destroy_reg_dlist(void *list);
int nixl_capi_register_mem(void *agent, void *list, void *options);
int nixl_capi_deregister_mem(void *agent, void *list, void *options);

// The caller frees what `metadata` and `peer` come to point at.
int nixl_capi_get_local_md(void *agent, void **metadata, unsigned long long *bytes);
int nixl_capi_load_remote_md(void *agent, const void *metadata, unsigned long long bytes, char **peer);

int nixl_capi_create_xfer_dlist(int memory_type, void **list);
int nixl_capi_xfer_dlist_add_desc(void *list, unsigned long long address, unsigned long long bytes,
                                  unsigned long long device);
int nixl_capi_destroy_xfer_dlist(void *list);

int nixl_capi_create_xfer_req(void *agent, int operation, void *local, void *remote, const char *peer,
                              void **request, void *options);
int nixl_capi_post_xfer_req(void *agent, void *request, void *options);
int nixl_capi_get_xfer_status(void *agent, void *request);
int nixl_capi_release_xfer_req(void *agent, void *request);
int nixl_capi_destroy_xfer_req(void *request);

int nixl_capi_create_notif_map(void **map);
int nixl_capi_get_notifs(void *agent, void *map, void *options);
int nixl_capi_destroy_notif_map(void *map);

// From the UCX that NIXL has loaded, which alone knows what a read used.
void ucs_string_buffer_init(void *buffer);
const char *ucs_string_buffer_cstr(const void *buffer);
void ucs_string_buffer_cleanup(void *buffer);
signed char ucs_vfs_path_read_file(const char *path, void *buffer);
signed char ucs_global_opts_get_value(const char *name, char *value, unsigned long long bytes);
signed char ucs_global_opts_set_value(const char *name, const char *value);
void ucp_worker_print_info(void *worker, void *stream);

// From the C library.
void *open_memstream(char **text, unsigned long long *bytes);
int fclose(void *stream);
void free(void *memory);
int unsetenv(const char *name);
