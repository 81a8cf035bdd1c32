# Settings for ggml where MinGW builds it for Wine.

# Its plainest CPU backend only. All fourteen would take a quarter of an hour, and Wine would load one.
set(GGML_CPU_ALL_VARIANTS OFF CACHE BOOL "" FORCE)

# Debian 12's MinGW lacks these. A process's throttling state has the same fields as a thread's.
add_compile_definitions(
  THREAD_POWER_THROTTLING_STATE=PROCESS_POWER_THROTTLING_STATE
  THREAD_POWER_THROTTLING_CURRENT_VERSION=1
  THREAD_POWER_THROTTLING_EXECUTION_SPEED=1)
